package checkout

// unique embeds a request ID in the page, and inserts it with the order. It checks nothing first: a
// unique index refuses the second insert, and without that index it would order twice.
//
// Stops: every resend of one page, however late, with or without Redis.
// Gets through: a new page, for that has a new ID. Every repeat costs a failed transaction, and the
// shopper is told "already submitted", not which order that was.
var unique = &Scheme{Name: "unique", Origin: Article2, UniqueIndex: true, submit: textbook(justSave)}
