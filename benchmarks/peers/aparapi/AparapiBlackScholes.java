/** One work item per option. */
public class AparapiBlackScholes extends BlackScholes {
    static final class Price extends OpenClKernel {
        int n;
        double[] spot, strike, years, call, put;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < n) {
                double s = spot[i], k = strike[i], t = years[i];
                double deviation = VOLATILITY * sqrt(t);
                double d1 = (log(s / k) + (RATE + 0.5 * VOLATILITY * VOLATILITY) * t) / deviation;
                double d2 = d1 - deviation;
                double discountedStrike = k * exp(-RATE * t);
                double price = s * normalCdf(d1) - discountedStrike * normalCdf(d2);
                call[i] = price;
                put[i] = price - s + discountedStrike;
            }
        }

        double normalCdf(double x) {
            double t = 1 / (1 + 0.2316419 * abs(x));
            double high = 1.781477937 + t * (-1.821255978 + t * 1.330274429);
            double poly = t * (0.319381530 + t * (-0.356563782 + t * high));
            double tail = poly * exp(-0.5 * x * x) / sqrt(2 * Math.PI);
            return x < 0 ? tail : 1 - tail;
        }
    }

    private final Price kernel = new Price();

    AparapiBlackScholes(boolean large) {
        super(large);
        kernel.n = spot.length;
        kernel.spot = spot;
        kernel.strike = strike;
        kernel.years = years;
        kernel.call = call;
        kernel.put = put;
    }

    @Override
    void run() {
        kernel.put(spot).put(strike).put(years);
        kernel.launch(spot.length, OpenClKernel.GROUP, 1);
        kernel.get(call).get(put);
    }

    public static void main(String[] args) {
        launch(args, AparapiBlackScholes::new);
    }
}
