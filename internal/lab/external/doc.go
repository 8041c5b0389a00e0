// Package external plays the lab's scenarios against someone else's shop, in any language. It is the
// command `oneorder check`, without its words; those are in the package report below it.
//
// From outside, a shop shows only its answers and its count of orders. So nothing is taken on trust:
// a scenario is ok only if the shop really met the situation, and anything that casts doubt on the
// count ends the check with an error.
//
// # One check
//
// The command calls [New], [Checker.Begin], [Checker.Play] for each scenario, and [Checker.End].
// Read the files in the order in which a check passes through them:
//
//	options.go      parses the flags; loopback.go keeps them on this machine
//	check.go        has those four calls; process.go and redis.go run --start and --redis-listen
//	plain_order.go  places one order, to prove the flags
//	scenarios.go    says what is played, and how often
//	play.go         is the shop as the lab's player sees it, during one try
//	forms.go        makes an order from --form, as api.go does from --api
//	network.go      sends it; race.go lines copies up, and crash.go kills the shop
//	counter.go      runs --count until the number stands still
//	result.go       is what the report gets
//
// Along the way, script*.go write each step down as a curl command, secrets*.go mask what a report
// must not show, and clues.go keeps what would explain a check that cannot go on.
//
// Each of these types embeds the next: play, Checker, network, settings, Options. So p.API, in a
// method of play, is the flag --api.
package external
