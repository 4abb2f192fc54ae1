package dev.jisel.codegen.internal;

import dev.jisel.codegen.PassPoint;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.PassList;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineFunction.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The passes of one subtarget, and the places between them. Place 0 is in front of the first pass. */
public final class Passes implements PassList {
    /** One of the two kinds of pass. */
    record Step(
            String name,
            Stage stage,
            @Nullable StandardPass standard,
            @Nullable MachinePass added) {
        boolean establishesProperty() {
            return standard != null && standard.establishes != null;
        }

        boolean isOptimization() {
            return standard != null
                    ? standard.isOptimization()
                    : Objects.requireNonNull(added).isOptimization();
        }
    }

    private final List<Step> steps = new ArrayList<>();

    public Passes(TargetMachine machine) {
        for (StandardPass pass : StandardPass.values()) {
            steps.add(new Step(pass.toString(), pass.stage, pass, null));
        }
        machine.addPasses(this);
    }

    @Override
    public void insertBefore(String passOrStage, MachinePass pass) {
        int place = place(PassPoint.before(passOrStage));
        if (place == 0) {
            throw new InputError(
                    "the pass '" + pass.name() + "' cannot come first: there is no MIR before " + passOrStage);
        }
        insert(place, steps.get(place).stage, pass);
    }

    @Override
    public void insertAfter(String passOrStage, MachinePass pass) {
        int place = place(PassPoint.after(passOrStage));
        insert(place, steps.get(place - 1).stage, pass);
    }

    private void insert(int place, Stage stage, MachinePass pass) {
        if (find(PassPoint.after(pass.name())) >= 0) {
            throw new InputError("two passes are named '" + pass.name() + "'");
        }
        steps.add(place, new Step(pass.name(), stage, null, pass));
    }

    public List<String> names() {
        return steps.stream().map(Step::name).toList();
    }

    int count() {
        return steps.size();
    }

    Step get(int index) {
        return steps.get(index);
    }

    int place(PassPoint point) {
        int place = find(point);
        if (place < 0) {
            throw new InputError("this target has no pass '" + Names.display(point.name()) + "'");
        }
        return place;
    }

    /** A name that both a stage and its standard pass have means the whole stage. */
    private int find(PassPoint point) {
        int place = -1;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.name.equals(point.name()) || step.stage.toString().equals(point.name())) {
                place = point.isAfter() ? i + 1 : place < 0 ? i : place;
            }
        }
        return place;
    }

    int placeAfter(StandardPass pass) {
        int place = 1;
        while (steps.get(place - 1).standard != pass) {
            place++;
        }
        return place;
    }

    boolean endsStage(int place) {
        return place == steps.size() || steps.get(place - 1).stage != steps.get(place).stage;
    }

    /** The stage that ends at a place, or else the pass that does. */
    String nameBefore(int place) {
        return endsStage(place) ? steps.get(place - 1).stage.toString() : steps.get(place - 1).name;
    }

    /**
     * Where a function that was read from MIR text goes on: at the stated point, or else where it stopped.
     *
     * @throws InputError if its properties do not allow that
     */
    int resumption(MachineFunction function, @Nullable PassPoint stated) {
        String subject = "@" + Names.quoted(function.symbol().name());
        StandardPass established = lastEstablished(function.properties());
        if (established == null) {
            throw new InputError("no stage leaves the properties that " + subject + " has");
        }
        int earliest = placeAfter(established);
        int latest = earliest;
        while (latest < steps.size() && !steps.get(latest).establishesProperty()) {
            latest++;
        }
        int place = stated == null ? 0 : place(stated);
        if (place == 0) {
            place = function.lastPass() == null
                    ? place(PassPoint.after(established.stage.toString()))
                    : names().indexOf(function.lastPass()) + 1;
        }
        if (place == 0) {
            throw new InputError(subject + " has stopped after a pass that this target does not have");
        }
        if (place < earliest || place > latest) {
            throw new InputError(subject + " has the properties of MIR after " + established.stage + ", not after "
                    + nameBefore(place));
        }
        return place;
    }

    /** Null if the properties contradict each other. */
    private static @Nullable StandardPass lastEstablished(Set<Property> properties) {
        boolean allocated = properties.contains(Property.NO_VREGS);
        boolean selected = properties.contains(Property.SELECTED);
        boolean framed = properties.contains(Property.FRAMED);
        boolean banked = properties.contains(Property.BANKED);
        if (allocated == properties.contains(Property.SSA) || (allocated && !selected) || (framed && !allocated)) {
            return null;
        }
        if (selected) {
            return framed ? StandardPass.FRAME : allocated ? StandardPass.ALLOCATE : StandardPass.SELECT;
        }
        if (properties.contains(Property.LEGALIZED)) {
            return banked ? StandardPass.REGBANKSELECT : StandardPass.LEGALIZER;
        }
        return banked ? null : StandardPass.IRTRANSLATOR;
    }
}
