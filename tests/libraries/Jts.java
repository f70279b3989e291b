import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.locationtech.jts.algorithm.Distance;
import org.locationtech.jts.algorithm.LineIntersector;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.algorithm.PointLocation;
import org.locationtech.jts.algorithm.RobustLineIntersector;
import org.locationtech.jts.algorithm.locate.SimplePointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.Triangle;
import org.locationtech.jts.geom.util.AffineTransformation;
import org.locationtech.jts.index.kdtree.KdTree;

/** Lambdas that call the JTS Topology Suite. */
public class Jts {
    static final int N = 20_000;

    public static void main(String[] args) {
        GeometryFactory factory = new GeometryFactory();
        Polygon disc = (Polygon) factory.createPoint(new Coordinate(20, 20)).buffer(15);
        Coordinate[] ring = disc.getCoordinates();
        KdTree tree = new KdTree();
        for (int k = 0; k < 300; k++) tree.insert(at(k * 991), k);
        run("orientation", i -> Orientation.index(at(i), at(i + 1), at(i * 3)));
        run("distance", i -> rounded(Distance.pointToSegmentString(at(i), ring) + at(i).distance(ring[3])));
        run("point in ring", i -> PointLocation.isInRing(at(i), ring) ? 1 : 0);
        run("intersection", i -> {
            LineIntersector intersector = new RobustLineIntersector();
            intersector.computeIntersection(at(i), at(i * 7 + 1), ring[0], ring[16]);
            return intersector.hasIntersection() ? rounded(intersector.getIntersection(0).x) : -1;
        });
        run("envelopes", i -> rounded(new Envelope(at(i), at(i * 3)).intersection(disc.getEnvelopeInternal()).getArea()));
        run("area", i -> {
            Polygon triangle = factory.createPolygon(new Coordinate[] {at(i), at(i + 77), at(i * 5 + 3), at(i)});
            return rounded(triangle.getArea() + triangle.getLength());
        });
        run("point in polygon", i -> SimplePointInAreaLocator.locate(at(i), disc));
        run("index", i -> tree.query(new Envelope(at(i), at(i + 207))).size());
        run("transform", i -> rounded(AffineTransformation.scaleInstance(2, i).translate(1, 2)
                .transform(at(i), new Coordinate()).y + Triangle.circumcentre(at(i), ring[1], ring[9]).x));
    }

    static Coordinate at(int i) {
        return new Coordinate(i % 50 * 0.81, i / 50 % 40 * 1.03);
    }

    /** Hides the last bits, in which two correct implementations of Math may differ. */
    static long rounded(double value) {
        return Float.floatToIntBits((float) value);
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
