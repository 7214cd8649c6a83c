package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import dev.baton.script.LuaScript;
import dev.baton.script.ScriptReply;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an application's script has returned: null, a {@code Long}, a {@code byte[]}, or a list of such values. */
record ScriptValue(LuaScript script, @Nullable Object value) implements ScriptReply {
    @Override
    public boolean isNil() {
        return value == null;
    }

    @Override
    public long asLong() {
        Long parsed = value instanceof byte[] ? Longs.tryParse(asText()) : null;
        return parsed != null ? parsed : as(Long.class, "an integer");
    }

    @Override
    public double asDouble() {
        Double parsed = value instanceof byte[]
                ? Doubles.tryParse(asText().replace("inf", "Infinity").replace("nan", "NaN"))
                : null;
        return parsed != null ? parsed : as(Long.class, "a number").doubleValue();
    }

    @Override
    public boolean asBoolean() {
        return !isNil() && as(Long.class, "an integer or nil") != 0;
    }

    @Override
    public String asText() {
        return value instanceof Long ? value.toString() : new String(as(byte[].class, "a string"), UTF_8);
    }

    @Override
    public byte[] asBytes() {
        return as(byte[].class, "a string").clone();
    }

    @Override
    public List<ScriptReply> asList() {
        return ((List<?>) as(List.class, "an array"))
                .stream().map(ScriptReply.class::cast).toList();
    }

    @Override
    public Map<String, ScriptReply> asMap() {
        List<ScriptReply> items = asList();
        Map<String, ScriptReply> map = new LinkedHashMap<>();
        for (int i = 0; i + 1 < items.size(); i += 2) {
            map.put(items.get(i).asText(), items.get(i + 1));
        }
        checkState(2 * map.size() == items.size(), "The %s returned %s, which is not a map", script, this);
        return Collections.unmodifiableMap(map);
    }

    @Override
    public String toString() {
        return value instanceof byte[] ? "\"" + asText() + "\"" : Objects.toString(value, "nil");
    }

    private <T> T as(Class<T> type, String wanted) {
        checkState(type.isInstance(value), "The %s returned %s, which is not %s", script, this, wanted);
        return type.cast(requireNonNull(value));
    }
}
