package dev.baton.console.html;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.figure;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Builds a chart of values over time, from zero up. The SVG stretches to its box, so the labels are HTML around it. */
public final class Chart {
    /** The side of the SVG's square, in its own units. */
    private static final int SIZE = 1000;

    private static final Duration SHORTEST_SPAN = Duration.ofMinutes(1);

    /** A line breaks where this many of its usual steps are missing, as when nobody had the page open. */
    private static final int STEPS_IN_A_GAP = 8;

    private record Line(String label, Tone tone, List<Sample> samples) {}

    private record Scale(Instant end, Duration span, double top) {
        long x(Sample sample) {
            return SIZE - SIZE * Duration.between(sample.time(), end).toMillis() / span.toMillis();
        }

        long y(Sample sample) {
            return Math.round(SIZE - SIZE * Math.max(0, sample.value()) / top);
        }
    }

    private final String title;
    private final List<Line> lines = new ArrayList<>();
    private DoubleFunction<String> format = Chart::decimal;

    private Chart(String title) {
        this.title = title;
    }

    public static Chart of(String title) {
        return new Chart(title);
    }

    /** Adds a line, whose samples are in the order of time. */
    public Chart line(String label, Tone tone, List<Sample> samples) {
        lines.add(new Line(label, tone, samples));
        return this;
    }

    /** Says that the values are seconds. */
    public Chart inSeconds() {
        format = seconds -> Formats.duration(Duration.ofMillis(Math.round(seconds * 1000)));
        return this;
    }

    /** Says that the values are rates. */
    public Chart perSecond() {
        format = rate -> decimal(rate) + "/s";
        return this;
    }

    public DomContent render() {
        Scale scale = scale();
        DomContent plot = tag("svg")
                .attr("viewBox", "0 0 " + SIZE + " " + SIZE)
                .attr("preserveAspectRatio", "none")
                .attr("role", "img")
                .attr("aria-label", title + " over the last " + Formats.duration(scale.span))
                .with(each(lines, line -> draw(line, scale)));
        return figure(
                        figcaption(h2(title), div(each(lines, this::legend)).withClass("legend")),
                        div(
                                        div(span(format.apply(scale.top)), span(format.apply(scale.top / 2)), span("0"))
                                                .withClass("chart-values"),
                                        div(plot).withClass("chart-plot"),
                                        div(span(Formats.duration(scale.span) + " ago"), span("now"))
                                                .withClass("chart-times"))
                                .withClass("chart-body"))
                .withClass("chart");
    }

    private DomContent legend(Line line) {
        String latest = line.samples.isEmpty()
                ? "–"
                : format.apply(line.samples.get(line.samples.size() - 1).value());
        return span(text(line.label + " "), strong(latest)).withClass(line.tone.on("legend-item"));
    }

    private Scale scale() {
        Instant end = samples().map(Sample::time).max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
        Instant start =
                samples().map(Sample::time).min(Comparator.naturalOrder()).orElse(end);
        long minutes =
                Duration.between(start, end).plus(SHORTEST_SPAN).minusMillis(1).toMinutes();
        double highest = samples().mapToDouble(Sample::value).max().orElse(0);
        return new Scale(end, Duration.ofMinutes(Math.max(1, minutes)), roundUp(highest));
    }

    private Stream<Sample> samples() {
        return lines.stream().flatMap(line -> line.samples.stream());
    }

    /** Returns a round number, at least 2, whose half is round too. */
    private static double roundUp(double value) {
        double magnitude = Math.pow(10, Math.floor(Math.log10(Math.max(2, value))));
        return DoubleStream.of(1, 2, 4, 6, 8)
                .map(factor -> factor * magnitude)
                .filter(top -> top >= Math.max(2, value))
                .findFirst()
                .orElse(10 * magnitude);
    }

    private static DomContent draw(Line line, Scale scale) {
        StringBuilder stroke = new StringBuilder();
        StringBuilder area = new StringBuilder();
        for (List<Sample> run : unbrokenRuns(line.samples)) {
            String points = run.stream()
                    .map(sample -> scale.x(sample) + " " + scale.y(sample))
                    .collect(joining("L"));
            // A step of no length shows a lone sample as a dot.
            stroke.append("M" + points + "h0");
            area.append("M" + points + "V" + SIZE + "H" + scale.x(run.get(0)) + "Z");
        }
        String latest = Streams.findLast(line.samples.stream())
                .map(sample -> "M" + scale.x(sample) + " " + scale.y(sample) + "h0")
                .orElse("");
        return tag("g").withClass(line.tone.on("series"))
                .with(
                        tag("path").withClass("area").attr("d", area.toString()),
                        tag("path").withClass("line").attr("d", stroke.toString()),
                        tag("path").withClass("line latest").attr("d", latest));
    }

    private static List<List<Sample>> unbrokenRuns(List<Sample> samples) {
        List<Duration> steps = new ArrayList<>();
        for (int i = 1; i < samples.size(); i++) {
            steps.add(Duration.between(samples.get(i - 1).time(), samples.get(i).time()));
        }
        Duration usualStep = steps.stream()
                .sorted()
                .skip(Math.max(0, steps.size() - 1) / 2)
                .findFirst()
                .orElse(Duration.ZERO);
        List<List<Sample>> runs = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            if (i == 0 || steps.get(i - 1).compareTo(usualStep.multipliedBy(STEPS_IN_A_GAP)) > 0) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(samples.get(i));
        }
        return runs;
    }

    private static String decimal(double value) {
        return Math.abs(value) >= 100
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value)
                        .setScale(1, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
