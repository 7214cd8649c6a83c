package dev.baton.tck.run;

import dev.baton.tck.stage.Need;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

/** One rule of the specification, and the method that tests it. */
public record Clause(Rule rule, Method test) {
    /** Returns the rule's number, such as {@code LOCK-3}. */
    public String id() {
        return rule.id();
    }

    String section() {
        return id().substring(0, id().indexOf('-'));
    }

    int number() {
        return Integer.parseInt(id().substring(id().indexOf('-') + 1));
    }

    /** Returns whether the rule has this need. */
    public boolean needs(Need need) {
        return List.of(rule.needs()).contains(need);
    }

    /** Returns whether an embedded server is of no use to the rule. */
    public boolean needsRealServer() {
        return needs(Need.REAL_SERVER) || needs(Need.OWN_SERVER) || needs(Need.TLS) || needs(Need.PASSWORD);
    }

    boolean isNamedBy(String name) {
        return name.equals(id())
                || name.equals(section())
                || List.of(rule.scenario().split("[, ]+")).contains(name);
    }

    void check(Stage stage) throws Throwable {
        Constructor<?> constructor = test.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        test.setAccessible(true);
        try {
            test.invoke(constructor.newInstance(), stage);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
