package lab

import "slices"

// Group is the kind of cause behind a scenario. Its value is its message key under "group.".
type Group string

// The groups of the grid of orders. The first three are the causes of a duplicate that the article
// names (docs/glossary.md says which article).
const (
	GroupClient  Group = "client"  // the browser sends the form again
	GroupTimeout Group = "timeout" // no reply comes, so the request is retried
	GroupUser    Group = "user"    // the shopper starts again, or changes something
	GroupServer  Group = "server"  // the shop, its database or Redis is slow or fails
	GroupWanted  Group = "wanted"  // two orders are meant, and neither may be stopped
)

// Groups lists them in the order in which the grid shows them.
func Groups() []Group { return []Group{GroupClient, GroupTimeout, GroupUser, GroupServer, GroupWanted} }

// The groups of the payment grid.
const (
	GroupPaying  Group = "paying"  // on the way to the provider's page
	GroupNotices Group = "notices" // on the way back
	GroupRefunds Group = "refunds"
)

// PaymentGroups lists them in the order in which the grid shows them.
func PaymentGroups() []Group { return []Group{GroupPaying, GroupNotices, GroupRefunds} }

// IsPayment reports whether the scenario is a row of the payment grid.
func (s Scenario) IsPayment() bool { return slices.Contains(PaymentGroups(), s.Group) }
