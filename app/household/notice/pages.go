package notice

// The pages that notices lead to. Package views takes its paths from here.
const (
	// These follow an account's home.
	SourcesPage   = "/quellen"
	WebhooksPage  = "/benachrichtigungen"
	RemindersPage = "/erinnerungen"

	// These are the admins'.
	AllWebhooksPage   = "/werkbank/webhooks"
	AllSourcesPage    = "/werkbank/quellen"
	EventWebhooksPage = "/werkbank/ereignis-webhooks"
	UpkeepPage        = "/werkbank/wartung"
)
