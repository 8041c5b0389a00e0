package privateshop

import (
	"slices"

	"oneorder/internal/checkout"
	"oneorder/internal/shopper"
)

// Recipe is a scenario of the lab, as a person plays it. Followed as written, it ends as the
// scenario's cell in the grid does.
type Recipe struct {
	Name     string   // of the scenario
	Switches []Switch // that are on at the start
	Steps    []Step

	lastUnit bool            // only one unit is in stock
	other    shopper.Details // what the other browser types, if not a neighbour's details
}

// Step is one thing that the tester does. Its value is its message key under "recipe.".
type Step string

// These are done in the shop.
const (
	Order       Step = "order"
	OrderHeld   Step = "order-held"
	OrderFails  Step = "order-fails"
	ClickTwice  Step = "click-twice"
	SendAgain   Step = "send-again"
	EditAndSend Step = "edit-and-send"
	OpenTab     Step = "open-tab"
	OrderInTab  Step = "order-in-tab"
	Reload      Step = "reload"
	GoBack      Step = "go-back"
	FillAgain   Step = "fill-again"
	SayYes      Step = "say-yes"
	WorkDesk    Step = "work-desk"
)

// These are buttons of the panel.
const (
	ResendOnce    Step = "resend-once"
	ResendInstead Step = "resend-instead"
	ResendBurst   Step = "resend-burst"
	JumpClock     Step = "jump-clock"
	EmptyRedis    Step = "empty-redis"
	Neighbour     Step = "neighbour"
	OtherFlat     Step = "other-flat"
	OtherDevice   Step = "other-device"
	ReleaseHeld   Step = "release-held"
)

// Action returns the button of the panel that does this step, if one does.
func (s Step) Action() (action Action, ok bool) {
	switch s {
	case ResendOnce, ResendInstead:
		return Action{Lever: Resend, N: 1}, true
	case ResendBurst:
		return Action{Lever: Resend, N: MaxResend}, true
	case JumpClock:
		return Action{Lever: Jump, N: 2}, true
	case EmptyRedis:
		return Action{Lever: Flush}, true
	case Neighbour, OtherFlat, OtherDevice:
		return Action{Lever: OtherBrowser}, true
	case ReleaseHeld:
		return Action{Lever: Release}, true
	}
	return s.cardAction()
}

func on(switches ...Switch) []Switch { return switches }

// Recipes returns one for each scenario. The steps depend only on the layers that a scheme declares.
func Recipes(scheme *checkout.Scheme) []Recipe {
	reload, back := []Step{OpenTab, OrderInTab, Reload}, []Step{Order, GoBack}
	if scheme.Redirects { // the browser then has no POST to repeat, and no old form to go back to
		reload = []Step{Order, ResendInstead}
		back = reload
	}
	otherDevice := []Step{OrderFails, OtherDevice}
	if scheme.Support {
		otherDevice = append(otherDevice, WorkDesk)
	}

	return []Recipe{
		{Name: "double-click", Switches: on(HoldAll), Steps: []Step{ClickTwice, ReleaseHeld}},
		{Name: "reload", Steps: reload},
		{Name: "back-resubmit", Steps: back},
		{Name: "gateway-retry", Switches: on(HoldAll), Steps: []Step{OrderHeld, ResendOnce, ReleaseHeld}},
		{Name: "lost-response", Switches: on(LoseResponse), Steps: []Step{OrderFails, SendAgain}},
		{Name: "lost-request", Switches: on(LoseRequest), Steps: []Step{OrderFails, SendAgain}},
		{Name: "two-tabs", Steps: []Step{OpenTab, Order, OrderInTab}},
		{Name: "start-over", Switches: on(LoseResponse), Steps: []Step{OrderFails, FillAgain, Order}},
		{Name: "edited-resubmit", Switches: on(LoseResponse), Steps: []Step{OrderFails, EditAndSend}},
		{Name: "burst", Switches: on(LoseRequest, HoldAll), Steps: []Step{OrderFails, ResendBurst, ReleaseHeld}},
		{Name: "late-lock", Switches: on(HoldLock), Steps: []Step{OrderHeld, ResendOnce, ReleaseHeld}},
		{Name: "lock-expires", Switches: on(HoldBefore), Steps: []Step{OrderHeld, JumpClock, ResendOnce, ReleaseHeld}},
		{Name: "save-fails", Switches: on(FailSave), Steps: []Step{OrderFails, SendAgain}},
		{Name: "crash-after-save", Switches: on(Crash), Steps: []Step{OrderFails, JumpClock, SendAgain}},
		{Name: "redis-down", Switches: on(RedisDown), Steps: []Step{Order}},
		{Name: "redis-flushed", Steps: []Step{EmptyRedis, Order}},
		{Name: "last-unit", Switches: on(LoseResponse), Steps: []Step{OrderFails, SendAgain}, lastUnit: true},
		{Name: "second-order", Steps: []Step{Order, FillAgain, Order, SayYes}},
		{Name: "two-shoppers", Switches: on(HoldBefore), Steps: []Step{OrderHeld, Neighbour, ReleaseHeld}},
		{Name: "hash-collision", Switches: on(HoldBefore), Steps: []Step{OrderHeld, OtherFlat, ReleaseHeld}, other: shopper.OtherFlat()},
		{Name: "other-device", Switches: on(LoseResponse), Steps: otherDevice, other: shopper.Sample()},
	}
}

// RecipeNamed reports false for an unknown name.
func RecipeNamed(recipes []Recipe, name string) (Recipe, bool) {
	if i := slices.IndexFunc(recipes, func(r Recipe) bool { return r.Name == name }); i >= 0 {
		return recipes[i], true
	}
	return Recipe{}, false
}
