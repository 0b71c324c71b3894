"""Teaches numba the attributes and methods of `Compiled` classes.

An instance becomes a few registers and raw pointers. With no reference counts and no array
objects in the way, LLVM can vectorise a loop over lanes that calls a scalar rule.
"""

import inspect
import operator
from functools import cache, reduce
from typing import Any

from llvmlite import ir
from numba import from_dtype, typeof, types
from numba.core import cgutils
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload_method,
    register_jitable,
    register_model,
    typeof_impl,
)

from core.native import calls
from core.native.compiled import (
    ARMS,
    INLINED,
    Array,
    Compiled,
    Dimensions,
    Setting,
    declared,
    layout,
    per_class,
)

OPTIONS = {"forceinline": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INT, DOUBLE = ir.IntType(64), ir.DoubleType()
CELL = types.CPointer(types.float64)
REGISTERS = {
    "lanes": types.int64,
    "lane_index": types.int64,
    "arms": types.int64,
    "round": types.int64,
    "t": types.float64,
    "hurried": types.boolean,
}


class InstanceType(types.Type):
    def __init__(self, owner: type) -> None:
        self.owner = owner
        self.settings = declared(owner, Setting)
        self.arrays = declared(owner, Array)
        super().__init__(f"{owner.__name__}#{id(owner)}")


class ClassType(types.Dummy):
    def __init__(self, owner: type) -> None:
        self.owner = owner
        super().__init__(f"type[{owner.__name__}#{id(owner)}]")


class CellsType(types.Type):
    def __init__(self, dtype: Any, dimensions: int = 1) -> None:
        self.dtype, self.dimensions = dtype, dimensions
        self.index = types.int64 if dimensions == 1 else types.UniTuple(types.int64, dimensions)
        super().__init__(f"Cells[{dtype}, {dimensions}]")


class ChoiceType(types.Type):
    def __init__(self, options: tuple[str, ...]) -> None:
        self.options = options
        super().__init__(f"Choice{options}")


register_model(ClassType)(models.OpaqueModel)


_typeof_other_class = typeof_impl.dispatch(type)


@typeof_impl.register(type)
def _typeof_class(value: type, context: Any) -> Any:
    return ClassType(value) if issubclass(value, Compiled) else _typeof_other_class(value, context)


@register_model(ChoiceType)
class ChoiceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, choice: ChoiceType) -> None:
        super().__init__(manager, choice, DOUBLE)


class InstanceModel(models.StructModel):
    def __init__(self, manager: Any, instance: InstanceType) -> None:
        # Settings are held by value, so that LLVM knows no store can change them.
        members = [(f"setting_{name}", types.float64) for name in instance.settings]
        members += [
            (f"array_{a.name}", CellsType(from_dtype(a.dtype))) for a in instance.arrays.values()
        ]
        super().__init__(manager, instance, [*members, ("memory", CELL), *REGISTERS.items()])


@per_class
def instance_type(owner: type) -> InstanceType:
    """numba looks methods up by the class of a type, so each owner needs a class of its own."""
    subclass = type(f"{owner.__name__}Type", (InstanceType,), {})
    register_model(subclass)(InstanceModel)
    instance: InstanceType = subclass(owner)
    return instance


@register_model(CellsType)
class CellsModel(models.StructModel):
    def __init__(self, manager: Any, cells: CellsType) -> None:
        members = {
            "start": types.CPointer(cells.dtype),
            "strides": types.UniTuple(types.int64, cells.dimensions),
            "length": types.int64,
        }
        super().__init__(manager, cells, list(members.items()))


@infer_getattr
class InstanceAttributes(AttributeTemplate):
    key = InstanceType

    def generic_resolve(self, instance: InstanceType, name: str) -> Any:
        return _attribute_type(instance, name)


def _attribute_type(instance: InstanceType, name: str) -> Any:
    if setting := instance.settings.get(name):
        if setting.options:
            return ChoiceType(setting.options)
        return typeof(setting.python_type())
    if array := instance.arrays.get(name):
        return CellsType(from_dtype(array.dtype))
    if name in layout(instance.owner):
        field = layout(instance.owner)[name][0]
        number = from_dtype(field.dtype)
        return CellsType(number, len(field.dimensions)) if field.dimensions else number
    return REGISTERS.get(name)


def _lengths(builder: Any, run: Any, dimensions: Dimensions) -> list[Any]:
    def length(dimension: str | int) -> Any:
        if isinstance(dimension, int):
            return INT(dimension)
        if dimension == ARMS:
            return run.arms
        return builder.fptosi(getattr(run, f"setting_{dimension}"), INT)

    return [length(dimension) for dimension in dimensions]


def _product(builder: Any, factors: list[Any]) -> Any:
    return reduce(builder.mul, factors, INT(1))


def _field_pointer(context: Any, builder: Any, instance: InstanceType, run: Any, name: str) -> Any:
    """Where the field would start for this run, if it were interleaved."""
    field, earlier = layout(instance.owner)[name]
    row = INT(0)
    for dimensions, count in earlier.items():
        size = _product(builder, _lengths(builder, run, dimensions))
        row = builder.add(row, builder.mul(INT(count), size))
    pointer = builder.gep(run.memory, [builder.mul(row, run.lanes)], inbounds=True)
    return builder.bitcast(pointer, context.get_value_type(from_dtype(field.dtype)).as_pointer())


def _cells(builder: Any, start: Any, strides: list[Any], length: Any) -> Any:
    members = [start, cgutils.pack_array(builder, strides), length]
    return cgutils.make_anonymous_struct(builder, members)


@lower_getattr_generic(InstanceType)
def _get(context: Any, builder: Any, instance: InstanceType, value: Any, name: str) -> Any:
    run = context.make_helper(builder, instance, value)
    result = _attribute_type(instance, name)
    if name in instance.settings:
        number = getattr(run, f"setting_{name}")
        if isinstance(result, ChoiceType):
            return number
        return context.cast(builder, number, types.float64, result)
    if name in instance.arrays:
        return getattr(run, f"array_{name}")
    if name in REGISTERS:
        return getattr(run, name)
    pointer = _field_pointer(context, builder, instance, run, name)
    field = layout(instance.owner)[name][0]
    if not field.dimensions:
        return builder.load(pointer)
    if field.interleaved:
        return _cells(builder, pointer, [run.lanes], run.arms)
    lengths = _lengths(builder, run, field.dimensions)
    strides = [_product(builder, lengths[axis + 1 :]) for axis in range(len(lengths))]
    # The pointer is already one cell along for each earlier lane.
    rest = builder.mul(run.lane_index, builder.sub(_product(builder, lengths), INT(1)))
    return _cells(builder, builder.gep(pointer, [rest]), strides, lengths[0])


@lower_setattr_generic(InstanceType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    instance, given = signature.args
    run = context.make_helper(builder, instance, arguments[0])
    value = context.cast(builder, arguments[1], given, _attribute_type(instance, name))
    builder.store(value, _field_pointer(context, builder, instance, run, name))


def _element(context: Any, builder: Any, cells_type: CellsType, value: Any, index: Any) -> Any:
    cells = context.make_helper(builder, cells_type, value)
    indices = [index] if cells_type.dimensions == 1 else cgutils.unpack_tuple(builder, index)
    steps = map(builder.mul, indices, cgutils.unpack_tuple(builder, cells.strides))
    return builder.gep(cells.start, [reduce(builder.add, steps)], inbounds=True)


def primitive(function: Any, first: type) -> Any:
    """Implement `function`, for a first argument of that type, directly in LLVM.

    The decorated function takes argument types, and gives a signature and a code generator.
    This compiles several times faster than numba's `overload`.
    """

    def register(implement: Any) -> None:
        @infer_global(function)
        class Template(AbstractTemplate):
            prefer_literal = True

            def generic(self, arguments: Any, keywords: Any) -> Any:
                return implement(*arguments)[0] if isinstance(arguments[0], first) else None

        @lower_builtin(function, first, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return implement(*signature.args)[1](context, builder, *arguments)

    return register


@primitive(operator.getitem, CellsType)
def _getitem(cells: CellsType, index: Any) -> Any:
    def generate(context: Any, builder: Any, value: Any, index: Any) -> Any:
        element = _element(context, builder, cells, value, index)
        # numba holds a record as a pointer to it.
        return element if isinstance(cells.dtype, types.Record) else builder.load(element)

    return cells.dtype(cells, cells.index), generate


@primitive(operator.setitem, CellsType)
def _setitem(cells: CellsType, index: Any, item: Any) -> Any:
    def generate(context: Any, builder: Any, value: Any, index: Any, item: Any) -> Any:
        builder.store(item, _element(context, builder, cells, value, index))
        return context.get_dummy_value()

    return types.none(cells, cells.index, cells.dtype), generate


@primitive(len, CellsType)
def _len(cells: CellsType) -> Any:
    return types.int64(cells), lambda context, builder, value: builder.extract_value(value, 2)


@primitive(calls.address_of, CellsType)
def _address_of(cells: CellsType, index: Any) -> Any:
    def generate(context: Any, builder: Any, value: Any, index: Any) -> Any:
        return builder.ptrtoint(_element(context, builder, cells, value, index), INT)

    return types.int64(cells, cells.index), generate


@primitive(calls.scratch, InstanceType)
def _scratch(instance: InstanceType) -> Any:
    def generate(context: Any, builder: Any, value: Any) -> Any:
        start = cgutils.alloca_once(builder, DOUBLE, calls.MOST_LANES)
        return _cells(builder, start, [INT(1)], INT(calls.MOST_LANES))

    return CellsType(types.float64)(instance), generate


@primitive(operator.eq, ChoiceType)
def _is_chosen(choice: ChoiceType, option: Any) -> Any:
    def generate(context: Any, builder: Any, value: Any, _: Any) -> Any:
        return builder.fcmp_ordered("==", value, DOUBLE(choice.options.index(option.literal_value)))

    return types.boolean(choice, option), generate


@primitive(calls.call, types.Integer)
def _call(address: Any, *arguments: Any) -> Any:
    def generate(context: Any, builder: Any, address: Any, *values: Any) -> Any:
        kernel = ir.FunctionType(DOUBLE, [value.type for value in values])
        return builder.call(builder.inttoptr(address, kernel.as_pointer()), values)

    return types.float64(types.int64, *map(types.unliteral, arguments)), generate


@primitive(calls.attach, ClassType)
def _attach(owner: ClassType, *addresses: Any) -> Any:
    instance = instance_type(owner.owner)

    def generate(context: Any, builder: Any, _: Any, *values: Any) -> Any:
        numbers, arrays, memory, lanes, arms = values

        def load(address: Any, index: Any, kind: Any) -> Any:
            return builder.load(builder.gep(builder.inttoptr(address, kind.as_pointer()), [index]))

        run = context.make_helper(builder, instance)
        for index, name in enumerate(instance.settings):
            setattr(run, f"setting_{name}", load(numbers, INT(index), DOUBLE))
        for index, name in enumerate(instance.arrays):
            pointer = context.get_value_type(types.CPointer(_attribute_type(instance, name).dtype))
            start, length = (
                load(arrays, INT(2 * index), pointer),
                load(arrays, INT(2 * index + 1), INT),
            )
            setattr(run, f"array_{name}", _cells(builder, start, [INT(1)], length))
        run.memory = builder.inttoptr(memory, DOUBLE.as_pointer())
        run.lanes, run.arms = lanes, arms
        return run._getvalue()

    return instance(owner, *[types.int64] * len(addresses)), generate


@primitive(calls.at_round, InstanceType)
def _at_round(instance: InstanceType, round: Any, t: Any) -> Any:
    def generate(context: Any, builder: Any, value: Any, round: Any, t: Any) -> Any:
        run = context.make_helper(builder, instance, value)
        run.round, run.t = round, t
        return run._getvalue()

    return instance(instance, types.int64, types.float64), generate


@primitive(calls.lane, InstanceType)
def _lane(instance: InstanceType, index: Any, hurried: Any) -> Any:
    def generate(context: Any, builder: Any, value: Any, index: Any, hurried: Any) -> Any:
        run = context.make_helper(builder, instance, value)
        run.memory = builder.gep(run.memory, [index], inbounds=True)
        run.lane_index, run.hurried = index, hurried
        return run._getvalue()

    return instance(instance, types.int64, types.boolean), generate


@cache
def _register_function(function: Any) -> None:
    register_jitable(**OPTIONS)(function)


def _register_method(instance: InstanceType, name: str, method: Any) -> None:
    def resolve(*_: Any) -> Any:
        return method

    resolve.__dict__["__signature__"] = inspect.signature(method)
    overload_method(type(instance), name, jit_options=OPTIONS, strict=False)(resolve)


@per_class
def register(owner: type) -> None:
    """Make the class's methods, and all `inlined` functions, callable from compiled code."""
    for function in INLINED:
        _register_function(function)
    for name, method in inspect.getmembers(owner, inspect.isfunction):
        if not name.startswith("__"):
            _register_method(instance_type(owner), name, method)
