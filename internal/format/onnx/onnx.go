// Package onnx writes computation graphs as ONNX models, with operator set 13.
//
// Field numbers are those of onnx.proto. The package does not know what operators
// mean, so a runtime is the first to check their types and shapes.
package onnx

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

const irVersion, operatorSet = 7, 13

// Type is that of a tensor's elements.
type Type int

// The types in use.
const (
	Float  Type = 1
	Int64  Type = 7
	String Type = 8
	Double Type = 11
)

// Value names a tensor of a graph.
type Value string

// Dim is the length of an axis: a Size, or else a Name for one that may vary.
type Dim struct {
	Size int
	Name string
}

// Attributes are an operator's whole-numbered settings.
type Attributes map[string]int

// Graph is a computation under construction. The zero Graph is empty.
type Graph struct {
	body   message // the fields of a GraphProto
	values int
}

// The repeated fields of a GraphProto.
const graphNode, graphInitializer, graphInput, graphOutput = 1, 5, 11, 12

func (g *Graph) newValue(stem string) Value {
	g.values++
	return Value(stem + "_" + strconv.Itoa(g.values))
}

// Input declares a tensor that the caller supplies.
func (g *Graph) Input(name string, element Type, shape ...Dim) Value {
	g.body = g.body.bytes(graphInput, valueInfo(name, element, shape))
	return Value(name)
}

// Output gives a value to the caller, under a name.
func (g *Graph) Output(name string, v Value, element Type, shape ...Dim) {
	g.addNode("Identity", nil, []Value{v}, Value(name))
	g.body = g.body.bytes(graphOutput, valueInfo(name, element, shape))
}

func valueInfo(name string, element Type, shape []Dim) message {
	const dimValue, dimParam, shapeDim, tensorElement, tensorShape, typeTensor, infoName, infoType = 1, 2, 1, 1, 2, 1, 1, 2
	var dims message
	for _, d := range shape {
		dim := message{}.number(dimValue, d.Size)
		if d.Name != "" {
			dim = message{}.text(dimParam, d.Name)
		}
		dims = dims.bytes(shapeDim, dim)
	}
	tensor := message{}.number(tensorElement, int(element)).bytes(tensorShape, dims)
	return message{}.text(infoName, name).bytes(infoType, message{}.bytes(typeTensor, tensor))
}

// Op applies an operator that has one result.
func (g *Graph) Op(operator string, inputs ...Value) Value { return g.OpWith(operator, nil, inputs...) }

// OpWith is Op with attributes.
func (g *Graph) OpWith(operator string, attributes Attributes, inputs ...Value) Value {
	output := g.newValue(operator)
	g.addNode(operator, attributes, inputs, output)
	return output
}

// OpOfTwo is OpWith for an operator that has two results.
func (g *Graph) OpOfTwo(operator string, attributes Attributes, inputs ...Value) (first, second Value) {
	first, second = g.newValue(operator), g.newValue(operator)
	g.addNode(operator, attributes, inputs, first, second)
	return first, second
}

func (g *Graph) addNode(operator string, attributes Attributes, inputs []Value, outputs ...Value) {
	const nodeInput, nodeOutput, nodeOperator, nodeAttribute = 1, 2, 4, 5
	const attributeName, attributeInt, attributeType, typeInt = 1, 3, 20, 2
	var node message
	for _, input := range inputs {
		node = node.text(nodeInput, string(input))
	}
	for _, output := range outputs {
		node = node.text(nodeOutput, string(output))
	}
	node = node.text(nodeOperator, operator)
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		node = node.bytes(nodeAttribute, message{}.text(attributeName, name).number(attributeInt, attributes[name]).number(attributeType, typeInt))
	}
	g.body = g.body.bytes(graphNode, node)
}

// The fields of a TensorProto.
const tensorDim, tensorType, tensorString, tensorName, tensorRaw = 1, 2, 6, 8, 9

// Doubles adds a constant of the given shape, row after row. With no shape it is a scalar.
func (g *Graph) Doubles(values []float64, shape ...int) Value {
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // fails only for types of no fixed size
	return g.constant(Double, shape, message{}.bytes(tensorRaw, raw))
}

// Ints adds a constant vector of type Int64.
func (g *Graph) Ints(values ...int) Value {
	raw := make([]byte, 0, 8*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(v))
	}
	return g.constant(Int64, []int{len(values)}, message{}.bytes(tensorRaw, raw))
}

// Strings adds a constant vector of text.
func (g *Graph) Strings(values ...string) Value {
	var content message
	for _, v := range values {
		content = content.text(tensorString, v)
	}
	return g.constant(String, []int{len(values)}, content)
}

func (g *Graph) constant(element Type, shape []int, tensor message) Value {
	name := g.newValue("constant")
	for _, size := range shape {
		tensor = tensor.number(tensorDim, size)
	}
	g.body = g.body.bytes(graphInitializer, tensor.number(tensorType, int(element)).text(tensorName, string(name)))
	return name
}

// Write writes the graph as a model, named after the program that produced it.
func (g *Graph) Write(w io.Writer, producer, version string, metadata map[string]string) error {
	const modelIR, modelProducer, modelProducerVersion, modelGraph, modelOperatorSet, modelMetadata = 1, 2, 3, 7, 8, 14
	const graphName, setDomain, setVersion, entryKey, entryValue = 2, 1, 2, 1, 2
	model := message{}.number(modelIR, irVersion).text(modelProducer, producer).text(modelProducerVersion, version).
		bytes(modelGraph, g.body.text(graphName, producer)).
		bytes(modelOperatorSet, message{}.text(setDomain, "").number(setVersion, operatorSet))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		model = model.bytes(modelMetadata, message{}.text(entryKey, key).text(entryValue, metadata[key]))
	}
	if len(model) > math.MaxInt32 {
		return errors.New("the model is larger than the 2 GB that an ONNX file can hold; fit fewer features or components")
	}
	_, err := w.Write(model)
	return err
}

// message is an encoded protocol buffer. Each method appends one field.
type message []byte

func (m message) number(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }
