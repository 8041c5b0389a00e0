package checkout

// hashSupport is the usual advice: hashLock, plus product and people. The save asks before it
// places a look-alike (models/decide.go), and the desk finds what is left (models/checker.go).
//
// Stops: the same order again within two hours, by asking; through the desk, nearly anything.
// Gets through: a resend with a corrected address, until an agent sees it. A plain retry gets a
// question, not its order, and while Redis is down nothing is sold.
var hashSupport = &Scheme{Name: "hash-support", Support: true, submit: textbook(lockHashSave)}
