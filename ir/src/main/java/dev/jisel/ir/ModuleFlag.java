package dev.jisel.ir;

/** The module flags that code generation may read, with {@link IRModule#get}. Each has a row in the support table. */
public enum ModuleFlag {
    BRANCH_TARGET_ENFORCEMENT("branch-target-enforcement"),
    CF_PROTECTION_BRANCH("cf-protection-branch"),
    CF_PROTECTION_RETURN("cf-protection-return"),
    /** From 0 to 4: tiny, small, kernel, medium, large. */
    CODE_MODEL("Code Model"),
    CODE_VIEW("CodeView"),
    DEBUG_INFO_VERSION("Debug Info Version"),
    DWARF64("DWARF64"),
    DWARF_VERSION("Dwarf Version"),
    GUARDED_CONTROL_STACK("guarded-control-stack"),
    INDIRECT_BRANCH_CS_PREFIX("indirect_branch_cs_prefix"),
    LARGE_DATA_THRESHOLD("Large Data Threshold"),
    PIE_LEVEL("PIE Level"),
    RT_LIB_USE_GOT("RtLibUseGOT"),
    SIGN_RETURN_ADDRESS("sign-return-address"),
    SIGN_RETURN_ADDRESS_ALL("sign-return-address-all"),
    STACK_PROTECTOR_GUARD("stack-protector-guard"),
    STACK_PROTECTOR_GUARD_OFFSET("stack-protector-guard-offset"),
    STACK_PROTECTOR_GUARD_REG("stack-protector-guard-reg"),
    STACK_PROTECTOR_GUARD_SYMBOL("stack-protector-guard-symbol"),
    TARGET_ABI("target-abi");

    private final String spelling;

    ModuleFlag(String spelling) {
        this.spelling = spelling;
    }

    @Override
    public String toString() {
        return spelling;
    }
}
