package dev.jisel.dwarf.internal;

import static dev.jisel.ir.internal.debug.DebugField.ALIGN;
import static dev.jisel.ir.internal.debug.DebugField.ARGUMENT;
import static dev.jisel.ir.internal.debug.DebugField.BASE_TYPE;
import static dev.jisel.ir.internal.debug.DebugField.CONTAINING_TYPE;
import static dev.jisel.ir.internal.debug.DebugField.DECLARATION;
import static dev.jisel.ir.internal.debug.DebugField.DEFAULTED;
import static dev.jisel.ir.internal.debug.DebugField.ENTITY;
import static dev.jisel.ir.internal.debug.DebugField.EXPORTS_SYMBOLS;
import static dev.jisel.ir.internal.debug.DebugField.FLAGS;
import static dev.jisel.ir.internal.debug.DebugField.IS_DEFINITION;
import static dev.jisel.ir.internal.debug.DebugField.IS_LOCAL;
import static dev.jisel.ir.internal.debug.DebugField.LINKAGE_NAME;
import static dev.jisel.ir.internal.debug.DebugField.NAME;
import static dev.jisel.ir.internal.debug.DebugField.RETAINED_NODES;
import static dev.jisel.ir.internal.debug.DebugField.SUBPROGRAM_FLAGS;
import static dev.jisel.ir.internal.debug.DebugField.TEMPLATE_PARAMETERS;
import static dev.jisel.ir.internal.debug.DebugField.TYPE;
import static dev.jisel.ir.internal.debug.DebugField.UNIT;
import static dev.jisel.ir.internal.debug.DebugField.VALUE;
import static dev.jisel.ir.internal.debug.DebugField.VIRTUAL_INDEX;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugWords;
import dev.jisel.ir.internal.debug.Operations;

/** Fills in the entries of functions, variables, namespaces and the like, with all but where they are at run time. */
final class Declarations {
    private static final int INLINED = 1;

    private final Unit unit;
    private final Types types;

    Declarations(Unit unit, Types types) {
        this.unit = unit;
        this.types = types;
    }

    void fill(Die die, DebugNode node) {
        switch (node.kind()) {
            case SUBPROGRAM -> subprogram(die, node);
            case GLOBAL -> global(die, node);
            case BLOCK -> {}
            case VALUE_PARAMETER -> valueParameter(named(die, node), node);
            default -> {
                named(die, node)
                        .refer(Attribute.IMPORT, unit.die(node, ENTITY))
                        .flag(Attribute.EXPORT_SYMBOLS, node.is(EXPORTS_SYMBOLS))
                        .flag(Attribute.ARTIFICIAL, node.has(FLAGS, DebugWords.ARTIFICIAL));
                die.rank = rank(node);
            }
        }
    }

    static int rank(DebugNode variable) {
        return variable.is(ARGUMENT) ? (char) variable.number(ARGUMENT) : Die.LAST;
    }

    private Die named(Die die, DebugNode node) {
        return unit.place(die.text(Attribute.NAME, node.text(NAME)), node)
                .refer(Attribute.TYPE, unit.die(node, TYPE))
                .number(Attribute.ALIGNMENT, node.number(ALIGN) / Byte.SIZE)
                .flag(Attribute.DEFAULT_VALUE, node.is(DEFAULTED));
    }

    private void valueParameter(Die die, DebugNode node) {
        Types.constant(die, Attribute.CONST_VALUE, node.get(VALUE), node.node(TYPE));
        die.text(Attribute.GNU_TEMPLATE_NAME, node.text(VALUE));
        for (DebugNode element : node.nodes(VALUE)) {
            if (die.tag == Tag.GNU_TEMPLATE_PARAMETER_PACK && Unit.tag(element) != die.tag) {
                unit.copy(die, element);
            }
        }
    }

    private void global(Die die, DebugNode node) {
        DebugNode member = node.node(DECLARATION);
        if (member != null) {
            die.refer(Attribute.SPECIFICATION, unit.die(member))
                    .refer(Attribute.TYPE, node.node(TYPE) == member.node(BASE_TYPE) ? null : unit.die(node, TYPE));
        } else {
            named(die, node).flag(Attribute.EXTERNAL, !node.is(IS_LOCAL));
        }
        die.flag(Attribute.DECLARATION, !node.is(IS_DEFINITION)).text(Attribute.LINKAGE_NAME, node.text(LINKAGE_NAME));
        types.copies(die, node, TEMPLATE_PARAMETERS);
    }

    private void subprogram(Die die, DebugNode node) {
        DebugNode declaration = node.node(DECLARATION);
        boolean defines = node.node(UNIT) != null;
        die.number(Attribute.INLINE, defines && !unit.concrete.contains(node) ? INLINED : 0);
        if (declaration == null || declaration.text(LINKAGE_NAME).isEmpty()) {
            die.text(Attribute.LINKAGE_NAME, node.text(LINKAGE_NAME));
        }
        unit.place(die, node);
        types.signature(die, node.node(TYPE), !defines);
        types.copies(die, node, TEMPLATE_PARAMETERS);
        for (DebugNode retained : node.nodes(RETAINED_NODES)) {
            if (retained.kind() == DebugKind.IMPORT) {
                unit.die(retained);
            }
        }
        if (declaration != null) {
            die.refer(Attribute.SPECIFICATION, unit.die(declaration));
            return;
        }
        Types.qualifiers(Types.access(die, node), node);
        die.text(Attribute.NAME, node.text(NAME))
                .flag(Attribute.DECLARATION, !defines)
                .flag(Attribute.EXTERNAL, !node.has(SUBPROGRAM_FLAGS, DebugWords.LOCAL_TO_UNIT))
                .flag(Attribute.PROTOTYPED, node.has(FLAGS, DebugWords.PROTOTYPED))
                .flag(Attribute.ARTIFICIAL, node.has(FLAGS, DebugWords.ARTIFICIAL))
                .flag(Attribute.EXPLICIT, node.has(FLAGS, DebugWords.EXPLICIT))
                .flag(Attribute.NORETURN, node.has(FLAGS, DebugWords.NO_RETURN))
                .flag(Attribute.MAIN_SUBPROGRAM, node.has(SUBPROGRAM_FLAGS, DebugWords.MAIN))
                .flag(Attribute.DELETED, node.has(SUBPROGRAM_FLAGS, DebugWords.DELETED));
        if (node.has(SUBPROGRAM_FLAGS, DebugWords.VIRTUALITY)) {
            CodeBuffer index = new CodeBuffer();
            index.put(Operations.CONSTU);
            index.putUnsigned(node.number(VIRTUAL_INDEX));
            die.number(Attribute.VIRTUALITY, node.number(SUBPROGRAM_FLAGS) & DebugWords.VIRTUALITY)
                    .expression(Attribute.VTABLE_ELEM_LOCATION, index.toBytes())
                    .refer(Attribute.CONTAINING_TYPE, unit.die(node, CONTAINING_TYPE));
        }
    }
}
