package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"natter/tools/rig/browser"
	"natter/tools/rig/toolbox"
)

// invite shows a code, and returns what a scanner reads from the screen.
func (p *cockpitPage) invite(zbar, right string) string {
	p.Helper()
	p.click(`#invite-form [value=` + right + `]`)
	p.click("#invite-show")
	p.await(`document.activeElement.id == "invite-for"`)
	picture, err := p.page.Screenshot()
	p.check(err)
	path := filepath.Join(p.TempDir(), "screen.png")
	p.check(os.WriteFile(path, picture, 0o600))
	read, err := exec.Command(zbar, "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", path).Output()
	p.check(err)
	link := strings.TrimSpace(string(read))
	p.awaitText("#invite-link", link)
	return link
}

func TestAnOwnerInvitesPhonesAndSignsThemOut(t *testing.T) {
	needsBrowser(t)
	zbar := toolbox.Need(t, "zbarimg")
	c := newCockpit(t)
	owner := c.openAsOwner()
	owner.show("invite")
	owner.picture("invite")

	owner.click(`#invite-form [value=captions]`)
	owner.disconnect()
	owner.click("#invite-show")
	owner.awaitText("#invite-error", "The robot did not answer")
	owner.reconnect()
	owner.want(`document.querySelector("#invite-form [value=captions]").checked`)

	// The owner came through a relay, whose port the robot cannot know.
	captions := owner.invite(zbar, "captions")
	if reached, _, _ := strings.Cut(owner.wifi.link, "#"); !strings.HasPrefix(captions, reached+"#") {
		t.Fatalf("the owner came by %s, and invites to %s", reached, captions)
	}
	guest := &cockpitPage{session: owner.session, chromium: owner.startBrowser(browser.Options{})}
	visit := func(link string) {
		if guest.page != nil {
			c.check(guest.page.Close())
		}
		page, err := guest.chromium.Open(link)
		c.check(err)
		guest.page = page
	}
	visit(captions)
	guest.await(`location.pathname == "/captions/"`)

	screen := &cockpitPage{session: owner.session, page: guest.page}
	guest.page = nil

	owner.click("#invite-done")
	live := owner.invite(zbar, "live")
	owner.awaitText("#invite-life", "60 minutes")
	owner.picture("invite-code")
	visit(live + "X")
	guest.awaitText("#door", "This link has expired")
	guest.picture("door")
	visit(live)
	guest.await(`document.body.dataset.link == "up" && !document.body.classList.contains("owner")`)
	guest.awaitWhole()

	owner.click("#invite-sign-out")
	owner.answer(true)
	owner.awaitText("#notice", "signed out")
	guest.awaitText("#door", "signed out")
	visit(live)
	guest.awaitText("#door", "This link has expired")
	screen.awaitText("#state", "Signed out")

	visit(owner.invite(zbar, "owner"))
	guest.await(`document.body.classList.contains("owner")`)
	owner.awaitText("#invite-life", "once, within the next 10 minutes")
	owner.eval(`{ const later = Date.now() + 600000; Date.now = () => later; }`)
	owner.awaitText("#invite-error", "has expired")
	owner.want(`document.querySelector("#invite-result").hidden && document.querySelector("#invite-form [value=live]").checked`)
}
