package exercises

import "oneorder/internal/lab"

// All lists the exercises, in the order in which to do them. Each starts from the unedited source.
func All() []Exercise {
	return []Exercise{neverUnlock(), checkAgain(), putBack(), noRedis(), noIndex(), ownScheme()}
}

func neverUnlock() Exercise {
	return Exercise{
		Name: "never-unlock", Scheme: "hash-lock", Scenario: "lost-response", File: "internal/checkout/hash_lock.go",
		Edits: []Edit{{Old: `	// This is meant to ask "is it still mine?", but every copy stores the same value.
	if holder, _ := a.redis.Get(ctx, lock.Key); holder == hash {
		_ = a.redis.Delete(ctx, lock.Key)
	}
`}},
		Changes: []Change{
			{"reload", lab.Duplicate, lab.Confusing},
			{"back-resubmit", lab.Duplicate, lab.Confusing},
			{"lost-response", lab.Duplicate, lab.Confusing},
			{"two-tabs", lab.Duplicate, lab.Confusing},
			{"start-over", lab.Duplicate, lab.Confusing},
			{"late-lock", lab.Duplicate, lab.Confusing},
			{"save-fails", lab.OK, lab.Lost},
			{"second-order", lab.OK, lab.Lost},
			{"other-device", lab.Duplicate, lab.Confusing},
		},
	}
}

func checkAgain() Exercise {
	const locked = `		return refuse(models.Busy, LayerLock, err)
	}
`
	return Exercise{
		Name: "check-again", Scheme: "token-lock", Scenario: "late-lock", File: "internal/checkout/token_lock.go",
		Edits: []Edit{{locked, locked + `	if stored, err := a.redis.Get(ctx, a.idKey()); err != nil || stored == "" {
		_ = a.redis.Delete(ctx, lock.Key)
		return refuse(models.Spent, LayerRequestID, err)
	}
`}},
		Changes: []Change{{"late-lock", lab.Duplicate, lab.Confusing}},
	}
}

func putBack() Exercise {
	return Exercise{
		Name: "put-back", Scheme: "token", Scenario: "save-fails", File: "internal/checkout/token.go",
		Edits: []Edit{
			{"\t\"oneorder/models\"\n", "\t\"oneorder/internal/cache\"\n\t\"oneorder/models\"\n"},
			{"\treturn a.save(ctx) // the ID is spent, whether or not this succeeds\n", `	result, err := a.save(ctx)
	if err != nil {
		_ = a.redis.Set(ctx, cache.Entry{Key: a.idKey(), Value: "1", TTL: FormLifetime})
	}
	return result, err
`},
		},
		Changes: []Change{{"save-fails", lab.Lost, lab.OK}},
	}
}

func noRedis() Exercise {
	return Exercise{
		Name: "no-redis", Scheme: "layered", Scenario: "reload", File: "internal/checkout/layered.go",
		Edits: []Edit{
			{"\tButton: true, RedisID: true,\n", "\tButton: true,\n"},
			{Old: `	// Check and delete the one-time ID. If it was there, this is probably the first arrival.
	if first := a.takeID(ctx); !first {
		if repeat, found := a.fromReceipt(ctx); found {
			return repeat, nil
		}
		// For an API call a missing ID hints at nothing, and most calls are new orders.
		if a.fromForm() {
			if repeat, found, _ := a.fromDatabase(ctx); found {
				return repeat, nil
			}
		}
	}
`},
			{Old: `	// Let a copy that is being saved finish first. The lock only delays.
	lock := a.newLock()
	if repeat, found := a.waitFor(ctx, lock); found {
		return repeat, nil
	}
`},
			{Old: `	// Leave a receipt, then unlock. Without the receipt, Redis would forget the order here.
	_ = a.redis.Release(ctx, lock, a.receiptFor(result)...)
`},
		},
	}
}

func noIndex() Exercise {
	return Exercise{
		Name: "no-index", Scheme: "layered", Scenario: "crash-after-save", File: "internal/checkout/layered.go",
		Edits: []Edit{{"\tUniqueIndex: true, LookUp: true,\n", "\tUniqueIndex: false, LookUp: true,\n"}},
		Changes: []Change{
			{"late-lock", lab.OK, lab.Confusing},
			{"lock-expires", lab.OK, lab.Confusing},
			{"crash-after-save", lab.OK, lab.Confusing},
		},
	}
}

func ownScheme() Exercise {
	return Exercise{
		Name: "own-scheme", Scheme: "mine", Scenario: "two-tabs", File: "internal/checkout/mine.go",
		Edits: []Edit{
			{`	UniqueIndex: false, // save the request ID with the order, under the unique index
	CartID:      false, // use the cart's ID as the request ID, so that two tabs share it
	Support:     false, // ask about a look-alike, and have a desk
`, `	UniqueIndex: true,
	CartID:      true,
	Support:     true,
`},
			{"\tpanic(\"write your scheme here\")\n", `	result, err := a.save(ctx)
	if err == nil && result.Outcome != models.Placed {
		if repeat, found, err := a.fromDatabase(ctx); found || err != nil {
			return repeat, err
		}
	}
	return result, err
`},
		},
	}
}
