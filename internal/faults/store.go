package faults

import (
	"context"
	"errors"

	"oneorder/internal/checkout"
	"oneorder/models"
)

// ErrSave is what the shop gets from the database when FailSave strikes.
var ErrSave = errors.New("disk I/O error")

// Save is the real save of one order.
type Save = func() (models.Decision, error)

// SaveHook runs in place of a save. It may call the real one, wait first, or leave it out.
type SaveHook func(ctx context.Context, save Save) (models.Decision, error)

// HookSaves returns a store whose saves go through the hook.
func HookSaves(store checkout.Store, hook SaveHook) checkout.Store { return hookedStore{store, hook} }

type hookedStore struct {
	checkout.Store
	hook SaveHook
}

func (s hookedStore) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	return s.hook(ctx, func() (models.Decision, error) { return s.Store.Save(ctx, draft) })
}

// Store returns a store whose saves are held, failed or followed by a crash, as the plan says.
func Store(plan Plan, store checkout.Store) checkout.Store {
	return HookSaves(store, func(ctx context.Context, save Save) (models.Decision, error) {
		plan.Hold(ctx, BeforeSave)
		if plan.Strikes(ctx, FailSave) {
			return models.Decision{}, ErrSave
		}
		decision, err := save()
		plan.Hold(ctx, AfterSave)
		if plan.Strikes(ctx, Crash) {
			HangUp()
		}
		return decision, err
	})
}
