package speech

import (
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"hermes/backend/voice/wake/assets"
)

func TestAToneIsLoudestInItsBand(t *testing.T) {
	mel := NewMel()
	for band := range Bands {
		tone := make([]float32, Frame)
		for i := range tone {
			tone[i] = float32(1000 * math.Sin(2*math.Pi*edge(band+1)*float64(i)/Rate))
		}
		if row := mel.Append(nil, tone, 1, Hop); slices.Index(row, slices.Max(row)) != band {
			t.Errorf("%.0f Hz, in band %d, gave %v", edge(band+1), band, row)
		}
	}
	if row := mel.Append(nil, make([]float32, Frame), 1, Hop); math.Abs(float64(row[0]-Silence)) > 1e-4 {
		t.Errorf("silence gave %v", row)
	}
}

func TestStreamGivesWhatWholeWindowsGive(t *testing.T) {
	onnx, err := fs.ReadFile(assets.Files(), File)
	if err != nil {
		t.Fatalf("%v (make wake-model fetches it)", err)
	}
	network, err := Parse(onnx)
	if err != nil {
		t.Fatal(err)
	}
	rng, rows := rand.New(rand.NewPCG(1, 1)), make([]float32, (Warmup+1)*Rows*Bands)
	for i := range rows {
		rows[i] = 4 + 6*rng.Float32()
	}
	got := network.NewStream().Append(nil, rows)[Warmup*Size+Size/2:]

	want, bands := rows[len(rows)-76*Bands:], Bands
	for _, l := range network.layers {
		if want = convolve(l, want, bands); l.pool > 0 {
			want, bands = pool(l, want, bands), bands/2
		}
	}
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.01 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// convolve is the definition, with no thought for speed.
func convolve(l layer, x []float32, bands int) []float32 {
	y := make([]float32, (len(x)/bands/l.in-l.tall+1)*bands*l.out)
	for i := range y {
		row, band, out := i/l.out/bands, i/l.out%bands, i%l.out
		for tap := range l.tall * l.wide {
			if b := band + tap%l.wide - l.wide/2; b >= 0 && b < bands {
				for in, v := range x[((row+tap/l.wide)*bands+b)*l.in:][:l.in] {
					y[i] += v * l.weights[(tap*l.in+in)*l.out+out]
				}
			}
		}
		if l.biases != nil {
			v := y[i] + l.biases[out]
			y[i] = max(v, 0.2*v, -0.4)
		}
	}
	return y
}

func pool(l layer, x []float32, bands int) []float32 {
	y := slices.Repeat([]float32{-math.MaxFloat32}, len(x)/l.pool/2)
	for i, v := range x {
		at := (i/l.out/bands/l.pool*bands/2+i/l.out%bands/2)*l.out + i%l.out
		y[at] = max(y[at], v)
	}
	return y
}
