package harness

import (
	"strconv"

	"github.com/chromedp/chromedp"
)

// Editor is Node-RED's editor in a browser.
type Editor struct {
	*Browser
	nodeRED *NodeRED
}

// Edit opens the editor.
func (n *NodeRED) Edit(b *Browser) Editor {
	n.t.Helper()
	e := Editor{b, n}
	b.Resize(1400)
	b.Open(n.URL)
	e.await("the workspace", `window.RED?.workspaces?.active() && !$("#red-ui-loading-progress").is(":visible")`)
	return e
}

func (e Editor) await(what, condition string) {
	e.t.Helper()
	Eventually(e.t, what, func() bool { return Eval[bool](e.Browser, "Boolean("+condition+")") })
}

// press clicks an element once it is there to be clicked.
func (e Editor) press(selector string) {
	e.t.Helper()
	e.await(selector, "$("+strconv.Quote(selector)+`).filter(":visible").not(".disabled, :disabled").length`)
	Eval[bool](e.Browser, `$(%s).filter(":visible")[0].click(), true`, selector)
}

// Import pastes a flow under Menu → Import. Nodes without a tab go into the one that is shown.
func (e Editor) Import(flow string) {
	e.t.Helper()
	const count = "RED.nodes.filterNodes({}).length"
	before := Eval[int](e.Browser, count)
	Eval[bool](e.Browser, `RED.actions.invoke("core:show-import-dialog"), true`)
	Eval[bool](e.Browser, `$("#red-ui-clipboard-dialog-import-text").val(%s).trigger("keyup"), true`, flow)
	e.press("#red-ui-clipboard-dialog-ok")
	e.await("the imported nodes", count+" > "+strconv.Itoa(before))
	if Eval[bool](e.Browser, "RED.view.state() === RED.state.IMPORT_DRAGGING") {
		Run(e.Browser, chromedp.MouseClickXY(600, 650))
	}
}

// SetSecret shows the tab with that label, and types the value of its first environment variable.
func (e Editor) SetSecret(label, secret string) {
	e.t.Helper()
	Eval[bool](e.Browser, `RED.nodes.eachWorkspace((tab) => {
		if (tab.label === %s) { RED.workspaces.show(tab.id); RED.workspaces.edit(tab.id); }
	}), true`, label)
	e.press(`.red-ui-tray a[id^="red-ui-tab-editor-tab-envProperties"]`)
	const field = `$(".node-input-env-value").typedInput`
	e.await("the variable", `$(".node-input-env-value").length`)
	Eval[bool](e.Browser, field+`("value", %s), true`, secret)
	e.press("#node-dialog-ok")
	e.await("the dialog's end", `!$(".red-ui-tray").length`)
}

// Wire joins an output of one node, counted from 1, to another node. Both go by their names.
func (e Editor) Wire(from string, output int, to string) {
	e.t.Helper()
	Eval[bool](e.Browser, `const named = (name) => RED.nodes.filterNodes({}).find((node) => node.name === name);
		RED.nodes.addLink({ source: named(%s), sourcePort: %s - 1, target: named(%s) });
		RED.view.redraw(true), true`, from, strconv.Itoa(output), to)
}

// Deploy fails if the editor takes a node for invalid. Debug nodes also print to the log, for [NodeRED.Debugged].
func (e Editor) Deploy() {
	e.t.Helper()
	invalid := Eval[[]string](e.Browser, `RED.nodes.filterNodes({})
		.filter((node) => node.valid === false || node.type === "unknown")
		.map((node) => node.name + ": " + node.validationErrors)`)
	if len(invalid) > 0 {
		e.t.Fatalf("the editor marks as invalid: %q", invalid)
	}
	Eval[bool](e.Browser, `RED.nodes.filterNodes({ type: "debug" }).forEach((node) => (node.console = true)), true`)
	e.nodeRED.awaitDeploy(func() { e.press("#red-ui-header-button-deploy") })
}
