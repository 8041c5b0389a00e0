package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/shopper"
	"oneorder/models"
)

// load writes the requests of a trial beforehand, so that wrk spends little of the two cores.
type load interface {
	write(t *target, p *plan, seconds float64) error
}

// plan is a file of requests, and what each should do.
type plan struct {
	file            string
	out             *bufio.Writer
	requests        int
	placed, refused []int // the positions of those that make an order, and of those that get a 4xx
	cycles, flow    bool  // it may be sent again from the start; see wrk.lua
}

func writePlan(t *target, l load, duration time.Duration) (plan, error) {
	file, err := os.CreateTemp(t.group.Dir, "requests")
	if err != nil {
		return plan{}, err
	}
	p := plan{file: file.Name(), out: bufio.NewWriterSize(file, 1<<20)}
	err = l.write(t, &p, duration.Seconds())
	return p, errors.Join(err, p.out.Flush(), file.Sync(), file.Close())
}

func (p *plan) add(request string) {
	fmt.Fprint(p.out, len(request), "\n", request)
	p.requests++
}

// among counts the positions that lie within the first sent.
func (*plan) among(sent int, positions []int) int { return sort.SearchInts(positions, sent) }

func rawRequest(line, headers, body string) string {
	return fmt.Sprintf("%s HTTP/1.1\r\nHost: shop\r\n%sContent-Length: %d\r\n\r\n%s", line, headers, len(body), body)
}

// send sends requests one by one.
func (t *target) send(want int, requests ...string) error {
	conn, err := net.Dial("tcp", t.instances[0].Addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	replies := bufio.NewReader(conn)
	for _, request := range requests {
		fmt.Fprint(conn, request)
		response, err := http.ReadResponse(replies, nil)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, response.Body)
		if errors.Join(err, response.Body.Close()) != nil || response.StatusCode != want && t.db != nil {
			return fmt.Errorf("%.40q gave status %d", request, response.StatusCode)
		}
	}
	return nil
}

// repeatedKeys is how many different orders the repeats go round.
const repeatedKeys = 30_000

// orders is calls to the API. Unless it says otherwise, each is a new guest's first, for one line.
type orders struct {
	products, lines  int
	repeats, soldOut float64 // shares of the requests
	lookAlikes       bool    // all go to one person, so the desk gets one huge case
	returning        bool    // each guest has one of the million stored orders, and now wants another product
}

func (o orders) write(t *target, p *plan, seconds float64) error {
	var earlier []string
	for len(earlier) < repeatedKeys && o.repeats > 0 {
		earlier = append(earlier, o.request(t, ""))
	}
	var senders errgroup.Group
	for some := range slices.Chunk(earlier, 500) {
		senders.Go(func() error { return t.send(http.StatusCreated, some...) })
	}
	if err := senders.Wait(); err != nil {
		return err
	}
	if p.cycles = o.repeats == 1; p.cycles {
		seconds = 1
	}
	const fastest = 45_000 // a second; the run fails if the requests run out
	for range int(seconds*fastest*(1+o.repeats)) / (1 + o.lines/16) {
		switch chance := rand.Float64(); {
		case chance < o.repeats:
			p.add(earlier[p.requests%len(earlier)])
		case chance < o.repeats+o.soldOut:
			p.refused = append(p.refused, p.requests)
			p.add(o.request(t, "sold-out"))
		default:
			p.placed = append(p.placed, p.requests)
			p.add(o.request(t, ""))
		}
	}
	return nil
}

func (o orders) request(t *target, only string) string {
	products, lines := cmp.Or(o.products, 12), make([]string, max(1, o.lines))
	first, lowest := rand.IntN(products), 0
	if o.returning {
		lowest = products
	}
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"sku":%q,"quantity":%d}`, cmp.Or(only, sku(lowest+(first+i*7)%products)), 1+rand.IntN(3))
	}
	d, guest := t.people.next(), t.people.guest()
	if o.lookAlikes {
		d = person(0)
	}
	if o.returning {
		guest = t.people.returning()
	}
	return rawRequest("POST /api/v1/orders",
		fmt.Sprintf("Authorization: Bearer %s\r\nIdempotency-Key: %08x-%04x-%04x-%04x-%012x\r\nContent-Type: application/json\r\n",
			t.signer.Seal("token", string(guest)), rand.Uint32(), rand.N(1<<16), rand.N(1<<16), rand.N(1<<16), rand.N[int64](1<<48)),
		fmt.Sprintf(`{"lines":[%s],"name":%q,"phone":%q,"country":%q,"address":%q}`, strings.Join(lines, ","), d.Name, d.Phone, d.Country, d.Address))
}

func sku(n int) string { return fmt.Sprint("item-", n) }

func (t *target) cookie(name, value string) string {
	return "oneorder_" + t.signer.Signature("cookies", "")[:6] + "_" + name + "=" + value
}

func typed(d models.Delivery) url.Values {
	return url.Values{"name": {d.Name}, "phone": {d.Phone}, "country": {d.Country}, "address": {d.Address}}
}

const formHeader = "Content-Type: application/x-www-form-urlencoded\r\n"

// page is views of one page, compressed, by guests who each have an order and a cart of three lines.
// "/orders/" stands for that order.
type page string

func (path page) write(t *target, p *plan, _ float64) error {
	guests := 500
	if path == "/checkout" {
		guests = 5_000 // each view stores its cart's ID in Redis
	}
	requests := make([]string, guests)
	var visits errgroup.Group
	visits.SetLimit(64)
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	defer transport.CloseIdleConnections()
	for i := range requests {
		details := t.people.next()
		visits.Go(func() (err error) {
			requests[i], err = path.prepare(shopper.NewBrowser(t.instances[0].URL(), transport), details, i < 500)
			return err
		})
	}
	if err := visits.Wait(); err != nil {
		return err
	}
	for _, request := range requests {
		p.add(request)
	}
	p.cycles = true
	return t.send(http.StatusOK, requests[0])
}

// prepare shops as a new guest, and returns that guest's request for the page.
func (path page) prepare(b *shopper.Browser, d models.Delivery, withOrder bool) (string, error) {
	ctx, address := context.Background(), string(path)
	fill := func() error { return cmp.Or(b.Add(ctx, sku(0), 1), b.Add(ctx, sku(1), 2), b.Add(ctx, sku(2), 1)) }
	if err := fill(); err != nil {
		return "", err
	}
	if withOrder {
		form, err := b.Checkout(ctx, shopper.Details{Name: d.Name, Phone: d.Phone, Country: d.Country, Address: d.Address})
		if err != nil {
			return "", err
		}
		order, err := b.Submit(ctx, form)
		if err = cmp.Or(err, fill()); err != nil {
			return "", err
		}
		if path == "/orders/" {
			address = order.Path
		}
	}
	site, _ := url.Parse(b.Site) // the browser has just used it
	var cookies []string
	for _, cookie := range b.Client.Jar.Cookies(site) {
		cookies = append(cookies, cookie.String())
	}
	return rawRequest("GET "+address, "Cookie: "+strings.Join(cookies, "; ")+
		"\r\nAccept-Encoding: gzip, deflate, br, zstd\r\nAccept-Language: en-GB,en;q=0.9\r\n", ""), nil
}

// flow is a browser's whole visit: add to the cart, see it, open the checkout, submit, see the order.
// Its rate is in orders.
type flow struct{}

func (flow) write(t *target, p *plan, seconds float64) error {
	for p.flow, p.cycles = true, true; float64(p.requests) < seconds*15_000; {
		p.add(rawRequest("POST /cart", "Cookie: "+t.cookie("guest", t.signer.Seal("guest", string(t.people.guest())))+
			"\r\nTyped: "+typed(t.people.next()).Encode()+"\r\n"+formHeader, "quantity=1&sku="+sku(rand.IntN(12))))
	}
	return nil
}
