package lab

import "slices"

// Group is the kind of cause behind a scenario. Its value is its message key under "group.".
type Group string

// The first three are the article's causes of a duplicate order.
const (
	GroupClient  Group = "client"  // the browser sends the form again
	GroupTimeout Group = "timeout" // no reply comes, so the request is retried
	GroupUser    Group = "user"    // the shopper starts again, or changes something
	GroupServer  Group = "server"  // the shop, its database or Redis is slow or fails
	GroupWanted  Group = "wanted"  // two orders are meant, and neither may be stopped
)

// Groups lists them in the order in which the grid shows them.
func Groups() []Group { return []Group{GroupClient, GroupTimeout, GroupUser, GroupServer, GroupWanted} }

// Scenarios lists those of the group.
func (g Group) Scenarios() []Scenario {
	return slices.DeleteFunc(Scenarios(), func(s Scenario) bool { return s.Group != g })
}
