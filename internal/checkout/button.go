package checkout

// button greys out the submit button until the reply comes. All of it happens in the browser: the
// server is that of none.
//
// Stops: a second click while the first is on its way.
// Gets through: reload, Back, and any retry by the network.
var button = &Scheme{Name: "button", Origin: Article1, Button: true, submit: textbook(justSave)}
