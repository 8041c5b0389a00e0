package inprocess

import (
	"context"
	"errors"
	"fmt"
	"time"

	"oneorder/internal/lab"
)

// restartTime is longer than any scheme's lock lasts.
const restartTime = 90 * time.Second

func (t *target) Apply(ctx context.Context, change lab.Change) error {
	switch change {
	case lab.ExpireLocks:
		return t.shop.DropLocks()
	case lab.FlushRedis:
		return t.shop.DropKeys("")
	case lab.StopRedis:
		t.redisDown.Store(true)
		return nil
	case lab.Restart:
		return t.advance(restartTime)
	case lab.LeaveOneUnit:
		return t.shop.LeaveOneUnit(ctx, product)
	case lab.FindCases:
		if t.scheme.Support {
			return t.findCases(ctx)
		}
	case lab.KeepFirst:
		return t.keepFirst(ctx)
	}
	return errors.ErrUnsupported
}

// advance moves the shop's clock forward.
func (t *target) advance(d time.Duration) error {
	t.now.Add(int64(d))
	return t.shop.ExpireKeys()
}

func (t *target) findCases(ctx context.Context) error {
	if err := t.shop.Desk.Check(ctx); err != nil {
		return err
	}
	queue, err := t.NewBrowser().Get(ctx, "/desk")
	if err == nil && queue.Find(".queue a").Length() == 0 {
		return lab.ErrNoCase
	}
	return err
}

// keepFirst opens the first case at the desk, ticks only the oldest order, and confirms.
func (t *target) keepFirst(ctx context.Context) error {
	agent := t.NewBrowser()
	page, err := agent.Get(ctx, "/desk")
	if err == nil {
		page, err = agent.Get(ctx, page.Find(".queue a").AttrOr("href", "/desk"))
	}
	if err == nil {
		page, err = agent.Submit(ctx, page.Form("form:has(.compare)").With("keep", page.Find("[name=keep]").AttrOr("value", "")))
	}
	if err == nil {
		page, err = agent.Submit(ctx, page.Press("[name=confirm]"))
	}
	if err != nil || page.Redirect == nil {
		return errors.Join(fmt.Errorf("the agent could not decide a case under %s", t.scheme.Name), err)
	}
	return nil
}
