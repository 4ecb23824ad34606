"""The instructions that a kernel may have, with the results that the specification gives them.

a is -16, b is 37, x is 7.5 and y is -2; assembly.py has the rest of the notation.
"""

import struct

from assembly import A, B, Case


def bits(real):
    return struct.unpack("I", struct.pack("f", real))[0]


def truth(*expressions):
    return " ".join(f"(Select uint ({expression}) u1 u0)" for expression in expressions)


def reals(*expressions):
    return " ".join(f"(Bitcast uint ({expression}))" for expression in expressions)


def parts(value, *indices):
    return " ".join(f"(CompositeExtract uint {value} {index})" for index in indices)


def extended(operation, wide):
    """`wide` gives the whole result for two operands of a width."""
    def halves(left, right, width):
        whole = wide(left % 2**width, right % 2**width, width)
        return [whole % 2**width, (whole >> width) % 2**width]

    lanes = zip(halves(A, B, 32), halves(B, A, 32))
    return Case(
        f"r=({operation} pair a b) {parts('r', 0, 1)} "
        f"v=({operation} pairs ab ba) {parts('v', '0 0', '0 1', '1 0', '1 1')} "
        f"w=({operation} longs lb la) n=({operation} chars (UConvert uchar a) (UConvert uchar a)) " +
        " ".join(f"(UConvert uint (CompositeExtract {kind} {value} {i}))"
                 for kind, value in (("ulong", "w"), ("uchar", "n")) for i in (0, 1)),
        [*halves(A, B, 32), *sum(lanes, ()), *halves(B, -16, 64), *halves(A, A, 8)],
        "pairs=(TypeStruct uint2 uint2) longs=(TypeStruct ulong ulong) chars=(TypeStruct uchar uchar)")


def signed(value, width):
    return value - (value >> (width - 1) << width)


def atomic(operation, operands, after):
    return Case(f"({operation} uint in u1 u0 {operands}) (Load uint in)", [A, after])


def special(operation, result):
    return Case("(CopyObject uint r)", [result],
                "m=(SpecConstant uint 4294967280) n=(SpecConstant uint 5) t=(SpecConstantTrue bool) "
                f"mn=(SpecConstantComposite uint2 m n) {operation}")


LOOP = """[Branch head] head=(Label) i=(Phi uint u0 entry next head) sum=(Phi uint u0 entry more head)
          {} next=(IAdd uint i u1) {} [BranchConditional (ULessThan bool next {}) head end] end=(Label)
          (CopyObject uint more)"""

CASES = {
    "add_carry": extended("IAddCarry", lambda p, q, _: p + q),
    "sub_borrow": extended("ISubBorrow", lambda p, q, width: (p - q) % 2**width + ((p < q) << width)),
    "multiply": extended("UMulExtended", lambda p, q, _: p * q),
    "multiply_signed": extended("SMulExtended", lambda p, q, w: signed(p, w) * signed(q, w)),
    "remainders": Case("(SRem uint a u5) (SMod uint a b) (SMod uint b a) (UMod uint a b) "
                       "(SDiv uint b a) (SNegate uint a)", [-1, 21, -11, A % B, -2, 16]),
    "real_remainders": Case(
        reals("FRem float x y", "FMod float x y", "FMod float y x",
              "CompositeExtract float (FRem float2 xy (CompositeConstruct float2 y x)) 1",
              "FConvert float (FRem double (FConvert double x) (FConvert double y))",
              "FConvert float (FMod half (FConvert half x) (FConvert half y))"),
        [bits(value) for value in (1.5, -0.5, 5.5, -2, 1.5, -0.5)]),
    "products": Case(reals("Dot float xy xy", "CompositeExtract float (VectorTimesScalar float2 xy y) 0",
                           "FNegate float x"), [bits(60.25), bits(-15), bits(-7.5)]),
    "quantise": Case(
        reals(*(f"QuantizeToF16 float (FMul float x {scale})" for scale in ("near", "huge", "tiny")),
              "CompositeExtract float (QuantizeToF16 float2 xy) 1"),
        [bits(7.5), 0x7F800000, 0, bits(-2)],
        "near=(Constant float 1.00001) huge=(Constant float 1e6) tiny=(Constant float 1e-6)"),
    "saturate": Case("(SatConvertSToU uint a) (SatConvertUToS uint a) "
                     "(UConvert uint (SatConvertUToS uchar a)) (SatConvertSToU uint lb)",
                     [0, 2**31 - 1, 127, B]),
    "conversion_modes": Case(
        "up=(ConvertFToS uint x) low=(ConvertFToU uint y) byte=(UConvert uchar a) "
        "down=(ConvertUToF float a) (CopyObject uint up) (CopyObject uint low) (UConvert uint byte) "
        "(Bitcast uint down)", [8, 0, 255, 0x4F7FFFFF],
        decorations="[Decorate up FPRoundingMode RTP] [Decorate low SaturatedConversion] "
                    "[Decorate byte SaturatedConversion] [Decorate down FPRoundingMode RTZ]"),
    "shift_by_other_width": Case(
        "(ShiftLeftLogical uint b l2) (UConvert uint (ShiftRightArithmetic ulong la u2)) " +
        parts("(ShiftRightLogical uint2 ab (UConvert uchar2 by))", 0), [4 * B, -4, A >> 3],
        "by=(ConstantComposite uint2 u3 u1)"),
    "bit_count": Case("(BitCount uint a) (BitCount uint la) (UConvert uint (BitCount uchar a)) "
                      "(UConvert uint (BitCount ulong b))", [28, 60, 28, 3]),
    "bit_reverse": Case("(BitReverse uint b) " + parts("(BitReverse uint2 ab)", 0),
                        [0xA4000000, 0x0FFFFFFF]),
    "bit_fields": Case(
        "(BitFieldInsert uint a b u2 u4) (BitFieldUExtract uint a u2 u4) (BitFieldSExtract uint a u2 l4) "
        "(BitFieldInsert uint a b u0 u32) (BitFieldSExtract uint a u32 u0) (BitFieldUExtract uint a u0 u32) "
        "(BitFieldInsert uint a b u32 u0) " + parts("(BitFieldSExtract uint2 ab u0 u3)", 1),
        [0xFFFFFFD4, 12, -4, B, 0, A, A, -3]),
    "classes": Case(truth("IsNan bool nan", "IsInf bool x", "IsFinite bool x", "IsNormal bool nan",
                          "SignBitSet bool y", "Any bool (SignBitSet bool2 xy)",
                          "All bool (SignBitSet bool2 xy)"), [1, 0, 1, 0, 1, 1, 0]),
    "orders": Case(truth("Ordered bool x nan", "Unordered bool x nan", "LessOrGreater bool x y",
                         "LessOrGreater bool x nan", "FUnordLessThan bool nan x",
                         "FOrdNotEqual bool nan x", "All bool (Ordered bool2 xy xy)"),
                   [0, 1, 1, 0, 1, 0, 1]),
    "logic": Case(truth(*(f"Logical{name} bool yes no" for name in ("Equal", "NotEqual", "Or", "And")),
                        "LogicalNot bool no"), [0, 1, 1, 0, 1]),
    "select_whole": Case(parts("(Select uint2 no ab ba)", 0) + parts(
        "(Select pair yes (CompositeConstruct pair a b) (Undef pair))", 1), [B, B]),
    "lanes": Case("one=(ISub uint b u36) (VectorExtractDynamic uint ab one) " +
                  parts("(VectorInsertDynamic uint2 ab u9 one)", 1), [B, 9]),
    "vector_in_struct": Case(
        "s=(CompositeConstruct nested b ab) t=(CompositeInsert nested u9 s 1 0) " +
        parts("t", "1 0", "1 1", 0), [9, B, B], "nested=(TypeStruct uint uint2)"),
    "copy_in_long_loop": Case(LOOP.format("more=(IAdd uint sum (CompositeExtract uint "
                                          "(CopyObject uint2 (CompositeConstruct uint2 i b)) 1))",
                                          "", "u9000000"), [9000000 * B]),
    "loop_hints": Case("[Branch head] head=(Label) i=(Phi uint u0 entry next head) next=(IAdd uint i u1) "
                       "again=(ULessThan bool next b) [LoopMerge end head Unroll|DependencyLength|PartialCount 2 4] "
                       "[BranchConditional again head end 9 1] end=(Label) (CopyObject uint next)", [B]),
    "edges_that_share_a_phi": Case(
        "[SelectionMerge join Flatten] [Switch lb other 1 join 37 join 4294967333 other] other=(Label) "
        "[BranchConditional yes join join] join=(Label) (Phi uint u5 entry u6 other)", [5]),
    "variable_with_first_value": Case(
        "(FunctionCall uint count) (FunctionCall uint count) [Return] [FunctionEnd] "
        "count=(Function uint None counter) start=(Label) cell=(Variable own Function u5) "
        "[Store cell (IAdd uint (Load uint cell) u1)] [ReturnValue (Load uint cell)] dead=(Label)"
        " [Unreachable] [FunctionEnd] unused=(Function void None nothing) last=(Label)", [6, 6],
        "counter=(TypeFunction uint) nothing=(TypeFunction void)"),
    "lifetimes": Case("[LifetimeStart v 0] [Store v b] (Load uint v) [LifetimeStop v 0] [Nop]", [B],
                      variables="v=(Variable own Function)"),
    "copies": Case("[CopyMemory v in] (Load uint v) [CopyMemorySized v (PtrAccessChain global in u1) u4] "
                   "(Load uint v)", [A, B], variables="v=(Variable own Function)"),
    "size_of": Case("(SizeOf uint in) (SizeOf uint v)", [4, 16],
                    "wide=(TypeStruct uchar ulong) to=(TypePointer Function wide)",
                    "v=(Variable to Function)"),
    "pointers": Case("later=(InBoundsPtrAccessChain global in u3) (PtrDiff uint in later) " +
                     truth("PtrNotEqual bool in later") +
                     "(Load uint (ConvertUToPtr global (IAdd ulong (ConvertPtrToU ulong in) l4)))",
                     [-3, 1, B]),
    "generic_pointers": Case(
        "g=(PtrCastToGeneric any in) (Load uint (GenericCastToPtr global g)) "
        "(Load uint (GenericCastToPtrExplicit global g CrossWorkgroup)) "
        "(ConvertPtrToU uint (GenericCastToPtrExplicit own g Function)) "
        "(BitwiseAnd uint (GenericPtrMemSemantics uint g) u512)", [A, A, 0, 512],
        "any=(TypePointer Generic uint)"),
    "list": Case("[Store (AccessChain tolink n u1) (Bitcast link in)] "
                 "(Load uint (InBoundsAccessChain global (Load link (AccessChain tolink n u1)) u0))", [A],
                 "[TypeForwardPointer link CrossWorkgroup] node=(TypeStruct uint link) "
                 "link=(TypePointer CrossWorkgroup node) tonode=(TypePointer Function node) "
                 "tolink=(TypePointer Function link)", "n=(Variable tonode Function)"),
    "id_by_address": Case("(UConvert uint (Load ulong (InBoundsAccessChain input ids u1))) "
                          "(UConvert uint (VectorExtractDynamic ulong (Load ulong3 ids) (ISub uint b u37)))",
                          [0, 0], "input=(TypePointer Input ulong)"),
    "lines": Case("[NoLine] (CopyObject uint b) [NoLine]", [B], "[NoLine]"),
    "decoration_group": Case("r=(ConvertFToS uint x) (CopyObject uint r)", [8],
                             decorations="[Decorate group FPRoundingMode RTP] group=(DecorationGroup) "
                                         "[GroupDecorate group r]"),
    "decorations_by_id": Case("(Load uint in)", [A],
                              decorations="[DecorateId in AlignmentId u4] [DecorateId in MaxByteOffsetId u16]"),
    "modes_by_id": Case("(CopyObject uint b)", [B],
                        modes="[ExecutionModeId kernel LocalSizeHintId u1 u1 u1] [ExecutionModeId kernel LocalSizeId u1 u1 u1]"),
    "barriers": Case("[ControlBarrier u2 u2 u784] [ControlBarrier u3 u3 u0] [MemoryBarrier u1 u520] "
                     "[MemoryBarrier u2 u258] (CopyObject uint b)", [B]),
    "groups": Case("(GroupIAdd uint u2 Reduce b) (GroupSMax uint u2 ExclusiveScan b) "
                   "(GroupUMin uint u3 InclusiveScan a) (GroupBroadcast uint u2 b l0) "
                   "(GroupBroadcast uint u2 b origin) (GroupBroadcast uint u3 b u0) " +
                   truth("GroupAll bool u2 no", "GroupAny bool u3 yes") +
                   reals("GroupFAdd float u2 Reduce x"), [B, 2**31, A, B, B, B, 0, 1, bits(7.5)],
                   "origin=(ConstantNull uint2)"),
    "atomic_load_store": Case("(AtomicLoad uint in u1 u2) [AtomicStore in u2 u4 b] (Load uint in)", [A, B]),
    "atomic_flag": Case("[AtomicFlagClear in u1 u0] " + truth(*["AtomicFlagTestAndSet bool in u1 u0"] * 2),
                        [0, 1]),
    "atomic_real": Case(reals("AtomicExchange float (Bitcast real (PtrAccessChain global in u2)) u1 u0 y"),
                        [bits(7.5)], "real=(TypePointer CrossWorkgroup float)"),
    "atomic_long": Case("p=(Bitcast long in) old=(AtomicUMax ulong p u1 u0 la) "
                        "(UConvert uint (AtomicIIncrement ulong p u1 u0)) (Load uint in)", [A, A + 1],
                        "long=(TypePointer CrossWorkgroup ulong)"),
    **{f"atomic_{name}": atomic(f"Atomic{name}", operands, after) for name, operands, after in (
        ("Exchange", "b", B), ("CompareExchange", "u0 b a", B), ("IIncrement", "", A + 1),
        ("IDecrement", "", A - 1), ("IAdd", "b", A + B), ("ISub", "b", A - B), ("SMin", "b", A),
        ("UMin", "b", B), ("SMax", "b", B), ("UMax", "b", A), ("And", "b", A & B), ("Or", "b", A | B),
        ("Xor", "b", A ^ B))},
    **{f"special_{name}": special(f"r=(SpecConstantOp uint {name} {operands})", result)
       for name, operands, result in (
        ("IAdd", "m n", -11), ("ISub", "m n", -21), ("IMul", "m n", -80), ("UDiv", "m n", A // 5),
        ("SDiv", "m n", -3), ("UMod", "m n", A % 5), ("SRem", "m n", -1), ("SMod", "m n", 4),
        ("SNegate", "m", 16), ("Not", "m", 15), ("ShiftRightArithmetic", "m u2", -4),
        ("ShiftLeftLogical", "n l2", 20), ("BitwiseXor", "m n", A ^ 5), ("Select", "t n m", 5),
        ("SConvert", "l7", 7), ("CompositeExtract", "mn 1", 5))},
    "special_comparison": special("r=(SpecConstantOp uint Select (SpecConstantOp bool LogicalAnd t "
                                  "(SpecConstantOp bool SLessThan m n)) n m)", 5),
    "special_reals": special("f=(SpecConstantOp float ConvertSToF m) r=(SpecConstantOp uint ConvertFToS "
                             "(SpecConstantOp float FNegate (SpecConstantOp float FMul f f)))", -256),
    "special_lanes": special("r=(SpecConstantOp uint CompositeExtract (SpecConstantOp uint2 VectorShuffle "
                             "(SpecConstantOp uint2 CompositeInsert u9 mn 0) mn 3 0) 1)", 9),
    # The bytes of a are 240 and three of 255.
    "integer_dots": Case(
        "(SDot uint a a PackedVectorFormat4x8Bit) (UDot uint a b PackedVectorFormat4x8Bit) "
        "(SUDot uint a a PackedVectorFormat4x8Bit) (SDot uint ab ba) "
        "(UDotAccSat uint b b a PackedVectorFormat4x8Bit) (SDotAccSat uint b b a PackedVectorFormat4x8Bit)",
        [259, 240 * 37, -16 * 240 - 3 * 255, -2 * 16 * 37, 2**32 - 1, 37 * 37 - 16]),
    # As DPC++ writes: lanes of a built-in through its address.
    "built_in_bytes": Case(
        "bytes=(Bitcast byte_input ids) (IAdd uint b (UConvert uint (Load ulong "
        "(Bitcast long_input (InBoundsPtrAccessChain byte_input bytes l8)))))", [B],
        "byte_input=(TypePointer Input uchar) long_input=(TypePointer Input ulong)"),
    "special_length": Case(
        "(UConvert uint (ConvertPtrToU ulong (PtrAccessChain to null u1)))", [4 * 31],
        "n=(SpecConstant uint 5) length=(SpecConstantOp uint IAdd (SpecConstantOp uint IMul n u6) u1) "
        "array=(TypeArray uint length) to=(TypePointer CrossWorkgroup array) null=(ConstantNull to)"),
}
