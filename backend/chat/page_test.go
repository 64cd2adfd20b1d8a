package chat

import "testing"

func TestTailKeepsResultsWithTheirCall(t *testing.T) {
	messages := []Message{{ID: 1, Role: User}, {ID: 2, Role: Assistant}, {ID: 3, Role: Tool}, {ID: 4, Role: Tool}, {ID: 5, Role: Assistant}}
	for n, first := range map[int]int64{-1: 5, 1: 5, 2: 2, 3: 2, 4: 2, 5: 1, 99: 1} {
		if page := Tail(messages, n); page.Messages[0].ID != first || (page.Before == nil) != (first == 1) {
			t.Errorf("the last %d start at %d, with %+v before", n, page.Messages[0].ID, page.Before)
		}
	}
	if page := Tail(nil, 5); len(page.Messages) > 0 || page.Before != nil {
		t.Errorf("an empty chat gave %+v", page)
	}
}
