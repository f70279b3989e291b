package fuzz.world;

/** An immutable list or tree. */
public record Node(int key, Node left, Node right) {
    public static int sum(Node node) {
        return node == null ? 0 : sum(node.left) * 3 + node.key + sum(node.right);
    }

    public static Node insert(Node node, int key) {
        if (node == null) {
            return new Node(key, null, null);
        }
        if (key == node.key) {
            return node;
        }
        return key < node.key ? new Node(node.key, insert(node.left, key), node.right)
                : new Node(node.key, node.left, insert(node.right, key));
    }
}
