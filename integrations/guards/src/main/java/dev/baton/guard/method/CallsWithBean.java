package dev.baton.guard.method;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Reads one method's bytecode, and reports the calls whose receiver or arguments are certainly the bean.
 *
 * <p>It follows the operand stack with one bit for each slot, which is set where that holds the bean. The lowest bit is
 * the top. Where branches meet, a slot holds the bean only if it does on all of them. A copy in a variable or a field
 * is not followed.
 */
final class CallsWithBean extends MethodVisitor implements Opcodes {
    /**
     * A call, a lambda or a method reference.
     *
     * @param isVirtual whether an override would run instead
     * @param beanSlots the callee's variables that start as the bean. An instance method has its receiver in slot 0
     */
    record Call(String owner, String name, String descriptor, boolean isVirtual, BitSet beanSlots) {}

    /** All its bits are set, so it takes nothing from a branch that it meets. */
    private static final BigInteger UNREACHABLE = BigInteger.ONE.negate();

    private final BitSet beanSlots;
    private final Set<String> beanFields;
    private final boolean restoresReceiver;
    private final Consumer<Call> calls;
    private final Map<Label, BigInteger> stacksAtJumps = new HashMap<>();
    private BigInteger stack = BigInteger.ZERO;

    /** @param beanFields the fields that hold the bean, each as its owner, a dot and its name */
    CallsWithBean(String method, BitSet beanSlots, Set<String> beanFields, Consumer<Call> calls) {
        super(ASM9);
        this.beanSlots = (BitSet) beanSlots.clone();
        this.beanFields = beanFields;
        this.calls = calls;
        // Kotlin moves the body of an open suspending function here, and stores its receiver again when it resumes.
        restoresReceiver = method.endsWith("$suspendImpl");
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        int slots = argumentSlots(descriptor) + (opcode == INVOKESTATIC ? 0 : 1);
        report(new Call(owner, name, descriptor, opcode == INVOKEVIRTUAL || opcode == INVOKEINTERFACE, top(slots)));
        replace(slots, Type.getReturnType(descriptor).getSize());
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... constants) {
        int captured = argumentSlots(descriptor);
        if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && constants[1] instanceof Handle body
                && body.getTag() != H_NEWINVOKESPECIAL) {
            boolean isVirtual = body.getTag() == H_INVOKEVIRTUAL || body.getTag() == H_INVOKEINTERFACE;
            report(new Call(body.getOwner(), body.getName(), body.getDesc(), isVirtual, top(captured)));
        }
        replace(captured, Type.getReturnType(descriptor).getSize());
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        switch (opcode) {
            case ALOAD -> push(beanSlots.get(slot));
            case ILOAD, FLOAD -> replace(0, 1);
            case LLOAD, DLOAD -> replace(0, 2);
            default -> {
                replace(opcode == LSTORE || opcode == DSTORE ? 2 : 1, 0);
                if (slot != 0 || !restoresReceiver) {
                    beanSlots.clear(slot);
                }
            }
        }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        int size = Type.getType(descriptor).getSize();
        switch (opcode) {
            case GETSTATIC -> replace(0, size);
            case PUTSTATIC -> replace(size, 0);
            case PUTFIELD -> replace(size + 1, 0);
            default -> {
                replace(1, size - 1);
                push(beanFields.contains(owner + "." + name));
            }
        }
    }

    @Override
    public void visitInsn(int opcode) {
        switch (opcode) {
            case NOP -> {}
            case DUP -> push(stack.testBit(0));
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN, ATHROW -> stack = UNREACHABLE;
            case ACONST_NULL, ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 -> replace(0, 1);
            case FCONST_0, FCONST_1, FCONST_2 -> replace(0, 1);
            case LCONST_0, LCONST_1, DCONST_0, DCONST_1 -> replace(0, 2);
            case POP, MONITORENTER, MONITOREXIT -> replace(1, 0);
            case INEG, FNEG, I2F, F2I, I2B, I2C, I2S, ARRAYLENGTH -> replace(1, 1);
            case I2L, I2D, F2L, F2D -> replace(1, 2);
            case POP2 -> replace(2, 0);
            case IALOAD, FALOAD, AALOAD, BALOAD, CALOAD, SALOAD, L2I, L2F, D2I, D2F, FCMPL, FCMPG -> replace(2, 1);
            case IADD, ISUB, IMUL, IDIV, IREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR -> replace(2, 1);
            case FADD, FSUB, FMUL, FDIV, FREM -> replace(2, 1);
            case LALOAD, DALOAD, LNEG, DNEG, L2D, D2L, SWAP -> replace(2, 2);
            case DUP_X1 -> replace(2, 3);
            case DUP2 -> replace(2, 4);
            case IASTORE, FASTORE, AASTORE, BASTORE, CASTORE, SASTORE -> replace(3, 0);
            case LSHL, LSHR, LUSHR -> replace(3, 2);
            case DUP_X2 -> replace(3, 4);
            case DUP2_X1 -> replace(3, 5);
            case LASTORE, DASTORE -> replace(4, 0);
            case LCMP, DCMPL, DCMPG -> replace(4, 1);
            case LADD, LSUB, LMUL, LDIV, LREM, LAND, LOR, LXOR, DADD, DSUB, DMUL, DDIV, DREM -> replace(4, 2);
            case DUP2_X2 -> replace(4, 6);
            default -> stack = BigInteger.ZERO;
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        replace(opcode == NEWARRAY ? 1 : 0, 1);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode != CHECKCAST) {
            replace(opcode == NEW ? 0 : 1, 1);
        }
    }

    @Override
    public void visitLdcInsn(Object value) {
        boolean isWide = value instanceof Long || value instanceof Double;
        replace(0, value instanceof ConstantDynamic constant ? constant.getSize() : isWide ? 2 : 1);
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        replace(dimensions, 1);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        boolean comparesTwo = opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE;
        replace(opcode == GOTO ? 0 : comparesTwo ? 2 : 1, 0);
        jumpTo(target);
        if (opcode == GOTO) {
            stack = UNREACHABLE;
        }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
        replace(1, 0);
        Stream.concat(Stream.of(otherwise), Stream.of(cases)).forEach(this::jumpTo);
        stack = UNREACHABLE;
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
        visitTableSwitchInsn(0, 0, otherwise, cases);
    }

    @Override
    public void visitLabel(Label label) {
        stack = stack.and(stacksAtJumps.getOrDefault(label, UNREACHABLE));
        if (stack.signum() < 0) {
            // Only an exception or a jump backwards leads here.
            stack = BigInteger.ZERO;
        }
    }

    private void jumpTo(Label target) {
        stacksAtJumps.merge(target, stack, BigInteger::and);
    }

    private void push(boolean isBean) {
        replace(0, 1);
        stack = isBean ? stack.setBit(0) : stack;
    }

    /** Takes slots off the stack, and puts others on it that do not hold the bean. */
    private void replace(int taken, int put) {
        stack = stack.shiftRight(taken).shiftLeft(put);
    }

    /** Returns which of the top slots hold the bean, counted from the deepest. */
    private BitSet top(int slots) {
        BitSet bean = new BitSet();
        for (int i = 0; i < slots; i++) {
            bean.set(i, stack.testBit(slots - 1 - i));
        }
        return bean;
    }

    private void report(Call call) {
        if (stack.signum() >= 0 && !call.beanSlots().isEmpty()) {
            calls.accept(call);
        }
    }

    private static int argumentSlots(String descriptor) {
        return Stream.of(Type.getArgumentTypes(descriptor))
                .mapToInt(Type::getSize)
                .sum();
    }
}
