package privateshop

import "slices"

// These steps of a card recipe are done in the shop, or on the provider's page.
const (
	OrderByCard      Step = "order-by-card"
	OrderByCardFails Step = "order-by-card-fails"
	OrderByCardHeld  Step = "order-by-card-held"
	PressPay         Step = "press-pay"
	PressPayInTab    Step = "press-pay-in-tab"
	OpenOrderInTab   Step = "open-order-in-tab"
	PressPayInBoth   Step = "press-pay-in-both"
	Pay              Step = "pay"
	PayHeld          Step = "pay-held"
	PayInTab         Step = "pay-in-tab"
	Decline          Step = "decline"
	CancelInTab      Step = "cancel-in-tab"
	AwaitRefund      Step = "await-refund"
	AwaitHeldReply   Step = "await-held-reply"
)

// These are buttons of the panel.
const (
	CutOff         Step = "cut-off"
	Reconnect      Step = "reconnect"
	StartHolding   Step = "start-holding"
	StopHolding    Step = "stop-holding"
	LoseNextReply  Step = "lose-next-reply"
	KeepNotices    Step = "keep-notices"
	LoseNotices    Step = "lose-notices"
	DeliverOldest  Step = "deliver-oldest"
	DeliverNewest  Step = "deliver-newest"
	DeliverCopies  Step = "deliver-copies"
	Forget         Step = "forget"
	PayWithoutShop Step = "pay-without-shop"
	PassDeadline   Step = "pass-deadline"
	PassDay        Step = "pass-day"
)

// cardAction is Action for the steps above.
func (s Step) cardAction() (action Action, ok bool) {
	action, ok = map[Step]Action{
		CutOff:         {Lever: On, Switch: ProviderDown},
		Reconnect:      {Lever: Off, Switch: ProviderDown},
		StartHolding:   {Lever: On, Switch: HoldReplies},
		StopHolding:    {Lever: Off, Switch: HoldReplies},
		LoseNextReply:  {Lever: On, Switch: LoseReply},
		KeepNotices:    {Lever: On, Switch: HoldNotices},
		LoseNotices:    {Lever: On, Switch: DropNotices},
		DeliverOldest:  {Lever: SendOldest},
		DeliverNewest:  {Lever: SendNewest},
		DeliverCopies:  {Lever: RepeatNotice},
		Forget:         {Lever: ForgetKeys},
		PayWithoutShop: {Lever: PayByHand},
		PassDeadline:   {Lever: Jump, N: 31},
		PassDay:        {Lever: Jump, N: 24 * 60},
	}[s]
	return action, ok
}

// CardRecipes returns one for each row of the payment grid. Each ends in the verdict of its cell.
func CardRecipes() []Recipe {
	// The order is placed first, so that a person has only two presses to make while the replies are held.
	twoAtOnce := []Step{OrderByCardFails, OpenOrderInTab, StartHolding, Reconnect, PressPayInBoth, StopHolding}
	return []Recipe{
		{Name: "lost-reply", Switches: on(LoseReply), Steps: []Step{OrderByCardFails, PressPay, Pay}},
		{Name: "declined-card", Steps: []Step{OrderByCard, Decline, PressPayInTab, PayInTab}},
		{Name: "forgotten-key", Switches: on(LoseReply), Steps: []Step{OrderByCardFails, Forget, PressPay, Pay}},
		{Name: "pay-in-two-tabs", Steps: []Step{OrderByCard, PressPayInTab, Pay, PayInTab}},
		{Name: "two-attempts", Switches: on(ProviderDown), Steps: slices.Concat(twoAtOnce, []Step{Pay, PayInTab})},

		{Name: "repeated-notice", Switches: on(HoldNotices), Steps: []Step{OrderByCard, PayWithoutShop, StartHolding, DeliverOldest, DeliverCopies, StopHolding}},
		{Name: "late-failure", Switches: on(HoldNotices), Steps: []Step{OrderByCard, Decline, Pay, DeliverNewest, DeliverOldest, PassDeadline}},
		{Name: "early-notice", Switches: on(HoldReplies), Steps: []Step{OrderByCardHeld, PayWithoutShop, StopHolding, PassDeadline}},
		{Name: "return-race", Switches: on(HoldNotices), Steps: []Step{OrderByCard, StartHolding, PayHeld, DeliverOldest, StopHolding}},
		{Name: "other-attempt-fails", Switches: on(ProviderDown), Steps: slices.Concat(twoAtOnce, []Step{Pay, PassDay})},
		{Name: "no-notice", Switches: on(DropNotices), Steps: []Step{OrderByCard, PayWithoutShop, PassDeadline}},
		{Name: "crash-before-commit", Switches: on(CrashNotice), Steps: []Step{OrderByCard, PayWithoutShop, PassDeadline, DeliverOldest}},

		{Name: "late-money", Steps: []Step{OrderByCard, CutOff, CancelInTab, Pay, Reconnect, PassDeadline}},
		{Name: "second-charge", Switches: on(LoseReply), Steps: []Step{OrderByCardFails, Forget, PressPay, Pay, PayWithoutShop}},
		{Name: "lost-refund-reply", Steps: []Step{OrderByCard, Pay, LoseNextReply, KeepNotices, CancelInTab, AwaitRefund, DeliverOldest}},
		{Name: "early-refund-notice", Steps: []Step{OrderByCard, Pay, StartHolding, CancelInTab, AwaitHeldReply, StopHolding, AwaitRefund}},
		{Name: "no-refund-notice", Steps: []Step{OrderByCard, Pay, LoseNotices, CancelInTab, AwaitRefund}},
	}
}
