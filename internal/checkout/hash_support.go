package checkout

// hashSupport is the usual advice: hashLock, plus product and people. The save asks before it
// places a look-alike (models/decide.go), and the desk finds what is left (models/desk).
//
// Stops: the same order again within two hours, by asking; through the desk, nearly anything.
// Gets through: a resend with a corrected address, until an agent sees it. A plain retry gets a
// question or a refusal, not its order. Orders with one hash block each other, and while Redis is
// down nothing is sold.
var hashSupport = &Scheme{Name: "hash-support", Origin: Article4And5, Support: true, submit: textbook(lockHashSave)}
