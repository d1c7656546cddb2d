"""What a small program printed. Its hidden layer's δ is wrong; the form's check tells how."""

EXAMPLE_SETTINGS = "tanh", "sigmoid", "cross_entropy"
EXAMPLE = """\
X = [[1, 0, -1], [0.5, 1, 2]]
Y = [[1, 0, 1]]
W1 = [[0.6, -0.4], [0.3, 0.8]]
b1 = [[0.1], [-0.2]]
W2 = [[0.7, -0.5]]
b2 = [[0.2]]
dW1 = [[0.001704, -0.113469], [-0.006362, 0.102908]]
db1 = [[-0.071198], [0.067569]]
dW2 = [[0.090584, -0.172753]]
db2 = [[-0.228606]]
"""
