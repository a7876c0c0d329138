"""A torch model in int8 and on ONNX Runtime, for the scripts that compare precisions."""

from tempfile import TemporaryDirectory

import onnxruntime
import torch


def in_int8(model):
    """With a scale for each channel, which loses less than the default of one for each matrix."""
    quantization = torch.ao.quantization
    layers = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
    return quantization.quantize_dynamic(model, layers)


def exported(model, sample):
    """A function from inputs like `sample` to the model's first output, on one thread."""

    class Positional(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.inner = model

        def forward(self, *inputs):
            return self.inner(**dict(zip(sample, inputs, strict=True)))[0]

    one_thread = onnxruntime.SessionOptions()
    one_thread.intra_op_num_threads = 1
    with TemporaryDirectory() as folder:
        torch.onnx.export(
            Positional().eval(),
            tuple(sample.values()),
            f"{folder}/model.onnx",
            input_names=list(sample),
            dynamic_axes={name: [0, 1] for name in sample},
            dynamo=False,
        )
        session = onnxruntime.InferenceSession(f"{folder}/model.onnx", one_thread)

    def run(**inputs):
        arrays = {name: tensor.numpy() for name, tensor in inputs.items()}
        return torch.from_numpy(session.run(None, arrays)[0])

    return run
