package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The state of quantileTDigest, with ClickHouse's order of operations and its mix of 32 and 64 bits. */
final class Digest implements Sketch {
    private static final float EPSILON = 0.01f;
    private static final int MOST_UNMERGED = 2048;
    private static final int BYTES_PER_CENTROID = 28;

    private record Centroid(float mean, float count) {}

    private List<Centroid> centroids = new ArrayList<>();
    private double count;
    private int unmerged;

    @Override
    public void add(double value, long weight) {
        if (weight != 0) {
            add(new Centroid((float) value, (float) Numbers.unsignedToDouble(weight)));
        }
    }

    private void add(Centroid centroid) {
        centroids.add(centroid);
        count += centroid.count();
        if (++unmerged > MOST_UNMERGED) {
            compress();
        }
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            add(new Centroid(input.readFloat(), input.readFloat()));
        }
    }

    @Override
    public void write(BinaryOutput output) {
        compress();
        output.writeVariable(centroids.size());
        for (Centroid centroid : centroids) {
            output.writeFloat(centroid.mean());
            output.writeFloat(centroid.count());
        }
    }

    @Override
    public double[] quantiles(double[] levels) {
        compress();
        return Arrays.stream(levels)
                .map(level -> centroids.isEmpty() ? Double.NaN : valueAt(level * count))
                .toArray();
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_CENTROID * centroids.size();
    }

    private float valueAt(double rank) {
        Centroid previous = centroids.get(0);
        double previousMiddle = 0;
        float before = 0;
        for (Centroid centroid : centroids) {
            double middle = before + centroid.count() * 0.5;
            if (middle >= rank && centroids.size() > 1) {
                double left = previousMiddle + (previous.count() == 1 ? 0.5 : 0);
                double right = middle - (centroid.count() == 1 ? 0.5 : 0);
                if (rank <= left || rank >= right) {
                    return rank <= left ? previous.mean() : centroid.mean();
                }
                double share = ((float) rank - (float) left) / ((float) right - (float) left);
                return (float) ((1 - share) * previous.mean() + share * centroid.mean());
            }
            before += centroid.count();
            previous = centroid;
            previousMiddle = middle;
        }
        return previous.mean();
    }

    /** Joins neighbours as long as their weight stays within the error that is allowed at their rank. */
    private void compress() {
        if (unmerged == 0) {
            return;
        }
        centroids.sort(Comparator.comparingDouble(Centroid::mean));
        List<Centroid> joined = new ArrayList<>();
        double allowance = count * EPSILON * 4;
        double before = 0;
        double mean = centroids.get(0).mean();
        double weight = centroids.get(0).count();
        for (Centroid next : centroids.subList(1, centroids.size())) {
            double leftRank = (before + weight * 0.5) / count;
            double rightRank = (before + weight + next.count() * 0.5) / count;
            boolean fits = weight + next.count()
                    <= allowance * Math.min(leftRank * (1 - leftRank), rightRank * (1 - rightRank));
            if (fits && (mean == next.mean() || (Double.isFinite(mean) && Float.isFinite(next.mean())))) {
                weight += next.count();
                mean += mean == next.mean() ? 0 : next.count() * (next.mean() - mean) / weight;
            } else {
                joined.add(new Centroid((float) mean, (float) weight));
                before += (float) weight;
                mean = next.mean();
                weight = next.count();
            }
        }
        joined.add(new Centroid((float) mean, (float) weight));
        centroids = joined;
        count = before + weight;
        unmerged = 0;
    }
}
