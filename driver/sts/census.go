package sts

import (
	"context"

	"hanoibot/driver"
)

// Census asks every id in turn for its model, and lists those that answer at all.
func (b *Bus) Census(ctx context.Context) ([]int, error) {
	var ids []int
	for id := range broadcast {
		if ctx.Err() != nil {
			return nil, driver.ErrStopped
		}
		replies, _, err := b.ask([]byte{byte(id)}, modelRegister, 2, true)
		if err != nil {
			return nil, err
		}
		if _, count := find(replies, id); count > 0 {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
