package main

// upkeepCommands are the commands of the maintenance page.
type upkeepCommands struct{}
