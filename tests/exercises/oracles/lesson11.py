import numpy as np


def class_sizes():
    sizes = [len(members) for members in np.array_split(range(400 - 3), 8)]
    return [sizes.count(50), sizes.count(49)]


NUMBERS = {"class_sizes": class_sizes}
