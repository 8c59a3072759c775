import com.github.f4b6a3.ksuid.Ksuid;
import com.github.f4b6a3.ksuid.KsuidCreator;
import com.github.f4b6a3.tsid.Tsid;
import com.github.f4b6a3.tsid.TsidCreator;
import com.github.f4b6a3.tsid.TsidFactory;
import com.github.f4b6a3.ulid.Ulid;
import com.github.f4b6a3.ulid.UlidCreator;
import com.github.f4b6a3.uuid.UuidCreator;
import com.github.f4b6a3.uuid.enums.UuidNamespace;
import com.github.f4b6a3.uuid.util.UuidUtil;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.UUID;

/** Answers the requests of go/speaker with Java's libraries, and runs the page's programs. */
public class Speaker {
    static Object make(String scheme, String name) {
        return switch (scheme) {
            case "uuid1" -> UuidCreator.getTimeBased();
            case "uuid3" -> UuidCreator.getNameBasedMd5(UuidNamespace.NAMESPACE_DNS, name);
            case "uuid4" -> UuidCreator.getRandomBased();
            case "uuid5" -> UuidCreator.getNameBasedSha1(UuidNamespace.NAMESPACE_DNS, name);
            case "uuid6" -> UuidCreator.getTimeOrdered();
            case "uuid7" -> UuidCreator.getTimeOrderedEpoch();
            case "ulid" -> UlidCreator.getUlid();
            case "ksuid" -> KsuidCreator.getKsuid();
            case "tsid" -> TsidCreator.getTsid();
            default -> throw new IllegalArgumentException(scheme);
        };
    }

    static String reading(Object id, byte[] bytes, Instant time) {
        Object unixMs = time == null ? "None" : time.toEpochMilli();
        return id + " " + HexFormat.of().formatHex(bytes) + " " + unixMs;
    }

    static String read(String scheme, String text) {
        switch (scheme) {
            case "ulid" -> {
                Ulid id = Ulid.from(text);
                return reading(id, id.toBytes(), id.getInstant());
            }
            case "ksuid" -> {
                Ksuid id = Ksuid.from(text);
                return reading(id, id.toBytes(), id.getInstant());
            }
            case "tsid" -> {
                Tsid id = Tsid.from(text);
                return reading(id, id.toBytes(), id.getInstant());
            }
            default -> {
                UUID id = UuidCreator.fromString(text);
                boolean timeless = id.version() >= 3 && id.version() <= 5;
                Instant time = timeless ? null : UuidUtil.getInstant(id);
                return reading(id, UuidCreator.toBytes(id), time);
            }
        }
    }

    static long timeByArithmetic(String scheme, String text) {
        long id = Long.parseUnsignedLong(text);
        return switch (scheme) {
            case "druuid" -> id >>> 23;
            case "sonyflake" -> (id >>> 24) * 10 + 1409529600000L;
            case "instagram" -> (id >>> 23) + 1314220021721L;
            default -> throw new IllegalArgumentException(scheme);
        };
    }

    /** The settings are a scheme, an epoch, node bits and step bits. */
    static Object makeNumbered(String[] settings, String node) {
        Tsid id = TsidFactory.builder()
                .withCustomEpoch(Instant.ofEpochMilli(Long.parseLong(settings[1])))
                .withNodeBits(Integer.parseInt(settings[2]))
                .withNode(Integer.parseInt(node))
                .build()
                .create();
        return settings[0].equals("tsid") ? id.toString() : id.toLong();
    }

    /** The library reads only the time, so the node and the counter are cut from its number. */
    static String readNumbered(String[] settings, String text) {
        Tsid id;
        if (settings[0].equals("tsid")) {
            id = Tsid.from(text);
        } else {
            long number = Long.parseLong(text);
            id = Tsid.from(number);
        }
        long epoch = Long.parseLong(settings[1]);
        long low = id.toLong() % (1 << 22), counts = 1 << Integer.parseInt(settings[3]);
        return id.getUnixMilliseconds(epoch) + " " + low / counts + " " + low % counts;
    }

    /** Gives what the program printed, or what it threw. */
    static String run(String program, String argument) throws ReflectiveOperationException {
        PrintStream answers = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        try {
            Object arguments = new String[] {argument};
            Class.forName(program).getMethod("main", String[].class).invoke(null, arguments);
            return printed.toString().strip().replace('\n', ' ');
        } catch (InvocationTargetException thrown) {
            return "failed: " + thrown.getCause();
        } finally {
            System.setOut(answers);
        }
    }

    static Object answer(String verb, String subject, String text)
            throws ReflectiveOperationException {
        return switch (verb) {
            case "make" -> make(subject, text);
            case "read" -> read(subject, text);
            case "arithmetic" -> timeByArithmetic(subject, text);
            case "make-numbered" -> makeNumbered(subject.split(" "), text);
            case "read-numbered" -> readNumbered(subject.split(" "), text);
            case "run" -> run(subject, text);
            default -> throw new IllegalArgumentException(verb);
        };
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split("\t", -1);
            StringJoiner answers = new StringJoiner("\t");
            for (int i = 2; i < words.length; i++) {
                answers.add(answer(words[0], words[1], words[i]).toString());
            }
            System.out.println(answers);
        }
    }
}
