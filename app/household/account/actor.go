package account

// Actor is a person at work on an account's data.
type Actor struct {
	// Owner is the account whose data it is. Limits, days and defaults are its own.
	Owner User
	// Person is who acts. The rights are theirs, and the audit log names them.
	Person User
}

// Acting returns the user at work on their own account.
func (u User) Acting() Actor { return Actor{Owner: u, Person: u} }
