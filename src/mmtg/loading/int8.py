"""The opt-in fast path for CPUs. Writing one token reads every weight once, so smaller weights write faster."""

import torch
from torch import nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from mmtg.modeling import MMTGModel

_KERNEL_WIDTH = 16  # torch's kernel reads this many inputs at a time, so other layers stay as they are


class Int8Linear(nn.Module):
    """Only the weights are rounded to int8, with a scale a row. The inputs have outliers, so they are not."""

    rows: torch.Tensor
    scales: torch.Tensor

    def __init__(self, weight: torch.Tensor, bias: nn.Parameter | None) -> None:
        super().__init__()
        scales = (weight.abs().amax(-1) / 127).clamp(min=1e-12).bfloat16()
        self.register_buffer("rows", (weight / scales[:, None]).round().clamp(-127, 127).to(torch.int8).contiguous())
        self.register_buffer("scales", scales)
        self.bias = bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        flat = inputs.reshape(-1, inputs.shape[-1]).bfloat16().contiguous()
        outputs = torch._weight_int8pack_mm(flat, self.rows, self.scales).view(*inputs.shape[:-1], -1)
        return outputs.float() if self.bias is None else outputs + self.bias


@torch.no_grad()
def to_int8(model: MMTGModel) -> MMTGModel:
    """Change the decoder of a float32 model in place. It can then write, but not be trained or saved."""
    for name, module in list(model.decoder.named_modules()):
        if isinstance(module, NewGELUActivation):  # the same function, in one kernel in place of eight
            model.decoder.set_submodule(name, nn.GELU("tanh"))
        elif isinstance(module, nn.Linear | Conv1D):
            weight = module.weight if isinstance(module, nn.Linear) else module.weight.T
            if weight.shape[1] % _KERNEL_WIDTH == 0:
                model.decoder.set_submodule(name, Int8Linear(weight, module.bias))
    return model
