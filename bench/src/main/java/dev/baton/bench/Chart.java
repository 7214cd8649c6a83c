package dev.baton.bench;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Locale;

/** Draws the throughput in a run's JSON as bars, each workload to a scale of its own. */
final class Chart {
    private Chart() {}

    static String svg(JsonObject run) {
        StringBuilder marks = new StringBuilder();
        int y = 0;
        for (var table : run.getAsJsonObject("tables").entrySet()) {
            List<JsonObject> rows = table.getValue().getAsJsonArray().asList().stream()
                    .map(JsonElement::getAsJsonObject)
                    .filter(row -> row.has("op/s"))
                    .toList();
            double most = rows.stream()
                    .mapToDouble(row -> row.get("op/s").getAsDouble())
                    .max()
                    .orElse(0);
            if (most > 0) {
                y += 30;
                marks.append("<text x='10' y='%s' font-weight='bold'>%s, operations a second</text>\n"
                        .formatted(y, table.getKey()));
            }
            for (JsonObject row : rows) {
                y += 17;
                String name = row.get("contender").getAsString();
                long width = Math.round(440 * row.get("op/s").getAsDouble() / most);
                marks.append(String.format(
                        Locale.ROOT,
                        "<text x='170' y='%d' text-anchor='end'>%s</text><rect x='178' y='%d' width='%d' height='13' fill='%s'/><text x='%d' y='%d'>%,d</text>\n",
                        y,
                        name,
                        y - 11,
                        width,
                        name.startsWith(Contender.BATON) ? "#1f6feb" : "#9aa4af",
                        width + 184,
                        y,
                        row.get("op/s").getAsLong()));
            }
        }
        return "<svg xmlns='http://www.w3.org/2000/svg' width='690' height='%s' font-family='sans-serif' font-size='12'>\n<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n"
                .formatted(y + 15, marks);
    }
}
