import com.rabbitmq.client.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;

/** RabbitMQ's Java client, acknowledging each message. It runs a round for each line of input, and prints its nanoseconds. */
public class Peer {
    public static void main(String[] names) throws Exception {
        for (Scanner input = new Scanner(System.in); input.hasNext(); ) {
            ConnectionFactory factory = new ConnectionFactory();
            factory.setHost("127.0.0.1");
            factory.setPort(input.nextInt());
            factory.setVirtualHost(input.next());
            byte[] body = "x".repeat(input.nextInt()).getBytes();
            String mode = input.next();
            int batch = input.nextInt(), prefetch = input.nextInt(), count = input.nextInt();

            try (Connection first = factory.newConnection(); Connection second = factory.newConnection()) {
                Channel sending = first.createChannel(), receiving = second.createChannel();
                CountDownLatch left = new CountDownLatch(count);
                receiving.basicQos(prefetch);
                receiving.basicConsume(names[1], false, (tag, delivery) -> {
                    receiving.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
                    left.countDown();
                }, tag -> {});
                if (mode.equals("Confirms")) sending.confirmSelect();
                if (mode.equals("Transactional")) sending.txSelect();

                long start = System.nanoTime();
                for (int number = 1; number <= count; number++) {
                    AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                        .appId("Source")
                        .messageId(new UUID(0, number).toString())
                        .timestamp(new Date())
                        .deliveryMode(mode.equals("Transient") ? 1 : 2)
                        .build();
                    sending.basicPublish(names[0], "Load", properties, body);
                    if (batch > 0 && (number % batch == 0 || number == count)) sending.waitForConfirmsOrDie();
                    if (mode.equals("Transactional")) sending.txCommit();
                }
                left.await();
                System.out.println(System.nanoTime() - start);
            }
        }
    }
}
