package speech

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// File is the name of the network among the assets.
const File = "embedding_model.onnx"

// digest names the one network that heads are trained on. Parse reads no other
// file, so it can trust the structure.
const digest = "70d164290c1d095d1d4ee149bc5e00543250a7316b59f31d056cff7bd3075c1f"

// Field numbers in onnx.proto.
const (
	modelGraph                         = 7
	graphNode, graphTensor             = 1, 5
	nodeInput, nodeOp, nodeAttribute   = 1, 4, 5
	attributeName, attributeInts       = 1, 8
	tensorDims, tensorName, tensorData = 1, 8, 9
)

// Parse reads openWakeWord's embedding_model.onnx.
func Parse(onnx []byte) (*Network, error) {
	if fmt.Sprintf("%x", sha256.Sum256(onnx)) != digest {
		return nil, errors.New("the speech network is not the one that the wake word was trained on")
	}
	graph := decode(decode(onnx).bytes[modelGraph][0])
	tensors := map[string]message{}
	for _, data := range graph.bytes[graphTensor] {
		tensor := decode(data)
		tensors[tensor.text(tensorName)] = tensor
	}

	// The other nodes only reshape, or spell out the activation.
	var network Network
	for _, data := range graph.bytes[graphNode] {
		switch node := decode(data); node.text(nodeOp) {
		case "Conv":
			inputs := node.bytes[nodeInput]
			l := convolution(tensors[string(inputs[1])])
			if len(inputs) > 2 {
				l.biases = tensors[string(inputs[2])].floats()
			}
			network.layers = append(network.layers, l)
		case "MaxPool":
			for _, data := range node.bytes[nodeAttribute] {
				if attribute := decode(data); attribute.text(attributeName) == "kernel_shape" {
					network.layers[len(network.layers)-1].pool = attribute.ints[attributeInts][0]
				}
			}
		}
	}
	return &network, nil
}

// convolution reorders a kernel from [out][in][time][band] to [time][band][in][out].
func convolution(kernel message) layer {
	dims, values := kernel.ints[tensorDims], kernel.floats()
	l := layer{out: dims[0], in: dims[1], tall: dims[2], wide: dims[3], weights: make([]float32, len(values))}
	taps := l.tall * l.wide
	for i, v := range values {
		out, in, tap := i/taps/l.in, i/taps%l.in, i%taps
		l.weights[(tap*l.in+in)*l.out+out] = v
	}
	return l
}

// A message holds the values of each field of a protocol buffer.
type message struct {
	bytes map[protowire.Number][][]byte
	ints  map[protowire.Number][]int
}

func decode(data []byte) message {
	m := message{map[protowire.Number][][]byte{}, map[protowire.Number][]int{}}
	for len(data) > 0 {
		field, kind, n := protowire.ConsumeTag(data)
		data = data[n:]
		switch kind {
		case protowire.BytesType:
			v, _ := protowire.ConsumeBytes(data)
			m.bytes[field] = append(m.bytes[field], v)
		case protowire.VarintType:
			v, _ := protowire.ConsumeVarint(data)
			m.ints[field] = append(m.ints[field], int(v))
		}
		data = data[protowire.ConsumeFieldValue(field, kind, data):]
	}
	return m
}

func (m message) text(field protowire.Number) string { return string(m.bytes[field][0]) }

func (m message) floats() []float32 {
	data := m.bytes[tensorData][0]
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}
