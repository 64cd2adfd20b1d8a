package console

import "context"

// Place says where a viewer starts.
type Place struct {
	Tab string `json:"tab"`
	// Offset is the End of the last Chunk that it got.
	Offset int64 `json:"offset"`
}

// Chunk is a message to a viewer. The first has only Opening.
type Chunk struct {
	Opening *Opening `json:"opening,omitempty"`
	Data    []byte   `json:"data,omitempty" ts_type:"string"`
	// End is the offset after Data. The viewer acknowledges it once Data is drawn.
	End int64 `json:"end"`
	// Reset says that output is missing before Data, which so needs a fresh terminal.
	Reset bool `json:"reset,omitempty"`
	// Replay marks output that was drawn before. The questions in it have had their answers.
	Replay bool `json:"replay,omitempty"`
}

// Opening describes the output that came before the viewer did.
type Opening struct {
	// Size is that of the shell's terminal. It is nil for a process.
	Size *Size `json:"size,omitempty"`
	End  int64 `json:"end"`
}

// Input is a message from a viewer. A process takes only Drawn.
type Input struct {
	Drawn int64  `json:"drawn,omitempty"`
	Text  string `json:"text,omitempty"`
	// Bytes is input that is not text, as old kinds of mouse report are not.
	Bytes []byte `json:"bytes,omitempty" ts_type:"string"`
	Size  *Size  `json:"size,omitempty"`
}

// Attach serves a viewer until ctx ends or the tab is closed. It never sends
// much more than the viewer has acknowledged, so a flood cannot fill a socket.
func (c *Console) Attach(ctx context.Context, from Place, inputs <-chan Input, send func(Chunk)) error {
	t, err := c.find(from.Tab)
	if err != nil {
		return err
	}
	end, leave := t.feed.join()
	defer leave()
	opening := &Opening{End: end}
	if t.shell != nil {
		opening.Size = new(t.shell.currentSize())
	}
	send(Chunk{Opening: opening, End: from.Offset})

	sent, drawn, incomplete := from.Offset, from.Offset, false
	for {
		var more <-chan struct{}
		for more == nil && sent-drawn < window {
			var chunk Chunk
			if chunk, more = t.feed.read(sent); more == nil {
				send(chunk)
				sent, incomplete = chunk.End, incomplete || chunk.Reset
			}
		}
		if incomplete && more != nil && t.shell != nil {
			incomplete = false
			t.shell.redraw()
		}
		select {
		case in := <-inputs:
			drawn = max(drawn, in.Drawn)
			t.take(in)
		case <-more:
		case <-t.ctx.Done():
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

func (t *tab) take(in Input) {
	if in.Drawn > 0 {
		t.feed.acknowledge(in.Drawn)
	}
	if t.shell == nil {
		return
	}
	if in.Size != nil {
		t.shell.resize(*in.Size)
	}
	if keys := append([]byte(in.Text), in.Bytes...); len(keys) > 0 {
		t.shell.press(keys)
	}
}
