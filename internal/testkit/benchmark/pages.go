package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/PuerkitoBio/goquery"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/models"
	"oneorder/models/accounts"
)

// timePages times what one person waits for, with a million orders stored and one huge case open.
func timePages(r *rig) error {
	if err := timePagesOn(r, "SQLite", setup{million: true}); err != nil {
		return err
	}
	if err := timePagesOn(r, "PostgreSQL", setup{million: true, postgres: 1}); err != nil {
		return err
	}
	return weighFirstVisit(r)
}

func timePagesOn(r *rig, database string, s setup) error {
	t, err := r.start(s)
	if err != nil {
		return err
	}
	defer t.close()
	if _, err := r.drive(t, trial{load: orders{products: 1, lookAlikes: true}}, time.Second); err != nil {
		return err
	}
	password, err := os.ReadFile(app.PasswordFile(t.data))
	if err = cmp.Or(err, t.awaitDesk()); err != nil {
		return err
	}
	agent := shopper.NewBrowser(t.instances[0].URL(), nil)
	if _, err := agent.Post(r.ctx, "/signin", url.Values{"email": {accounts.FirstStaff}, "password": {string(password)}}); err != nil {
		return err
	}

	oldest, search := models.OrderID(5).Number(), func(q string) string { return "/desk/orders?q=" + url.QueryEscape(q) }
	var phone string
	if err := t.db.QueryRow("SELECT phone FROM orders WHERE id = 5").Scan(&phone); err != nil {
		return err
	}
	fmt.Printf("\n| On %s | Median ms of 9 | Longest ms |\n|---|--:|--:|\n", database)
	for _, row := range [][3]string{
		{"desk: overview and queue", "/desk", "Case 1"}, {"desk: the huge case", "/desk/cases/1", "only those on this page"},
		{"desk: orders to ship", "/desk/orders?list=ship", "Newer"}, {"desk: orders due back", "/desk/orders?list=return", "No orders"},
		{"desk: one order", "/desk/orders/" + oldest, "History"}, {"search: a number", search(oldest), oldest},
		{"search: an early order's phone", search(phone), oldest}, {"search: four digits", search("0007"), "0007"},
		{"search: a common name", search("birch"), "Birch"}, {"search: a name that nobody has", search("张无名"), "No orders"},
		{"search: two common words that no name has both of", search("james olivia"), "No orders"},
		{"search: a phone that nobody has", search("020 7946 0958"), "No orders"},
	} {
		err := timeRow(row[0], func() error {
			page, err := agent.Get(r.ctx, row[1])
			if err == nil && !strings.Contains(page.Words("main"), row[2]) {
				return fmt.Errorf("%s does not say %q", row[1], row[2])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if s.postgres == 0 { // The command runs every cell each time; the lab's pages would share their runs.
		if err := timeRow("oneorder lab", func() error { return exec.CommandContext(r.ctx, r.binaries[shopProgram], "lab").Run() }); err != nil {
			return err
		}
	}
	shop := t.instances[0]
	return timeRow("stop and start", func() error { shop.Stop(syscall.SIGTERM); return shop.Start() })
}

func timeRow(name string, do func() error) error {
	var took []float64
	for range 9 {
		start := time.Now()
		if err := do(); err != nil {
			return err
		}
		took = append(took, time.Since(start).Seconds()*1000)
	}
	fmt.Printf("| %s | %.0f | %.0f |\n", name, median(took, func(ms float64) float64 { return ms }), slices.Max(took))
	return nil
}

// weighFirstVisit adds up the compressed bodies from the catalogue to the checkout, each asset once.
func weighFirstVisit(r *rig) error {
	shop, err := r.Shop(r.binaries[shopProgram], "--data", r.Dir+"/visit")
	if err != nil {
		return err
	}
	defer shop.Stop(syscall.SIGKILL)
	b, paths := shopper.NewBrowser(shop.URL(), nil), map[string]bool{}
	if err := b.Add(r.ctx, "mug", 1); err != nil {
		return err
	}
	for _, path := range []string{"/", "/products/mug", "/cart", "/checkout"} {
		page, err := b.Get(r.ctx, path)
		if err != nil {
			return err
		}
		paths[path] = true
		page.Find("[src], link[href]").Each(func(_ int, s *goquery.Selection) { paths[s.AttrOr("src", s.AttrOr("href", ""))] = true })
	}
	var total int64
	for path := range paths {
		request, _ := http.NewRequestWithContext(r.ctx, http.MethodGet, shop.URL()+path, nil) // the URL is the shop's own
		request.Header.Set("Accept-Encoding", "gzip")                                         // so the client leaves it compressed
		response, err := b.Client.Do(request)
		if err != nil {
			return err
		}
		n, err := io.Copy(io.Discard, response.Body)
		if err := cmp.Or(err, response.Body.Close()); err != nil {
			return err
		}
		total += n
	}
	fmt.Printf("\nA first visit, from the catalogue to the checkout, is %d KB in %d requests.\n", total/1000, len(paths))
	return nil
}
