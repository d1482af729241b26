"""The model's configuration. Its defaults are the paper's model, and every variant is a field."""

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

FORMAT_VERSION = 2
_CHOICES = {"channel": ("gru", "transformer"), "combination": ("add", "multiply"), "table_dtype": ("int8", "float32")}
_INPUTS = ("topic", "image", "text")


class MMTGConfig(PreTrainedConfig):
    """
    Args:
        text_config: The decoder's config. Any causal language model will do.
        embedding_size: Width of the CLIP embeddings.
        encoder: Hub id of the CLIP model whose embeddings the model takes.
        token_templates: The texts whose mean embedding is a token's row of the token table.
        token_glosses: For some tokens, English phrases that their rows are turned towards.
        max_steps: The most experiences in one passage, the paper's L.
        hidden_size: Width of the channels, the fusion and the projector.
        num_heads: Heads of the spanning influence.
        projector_size: Width of the projector's hidden layer, if it is not `hidden_size`.
        embedding_scale: If set, a model without the bridge takes each embedding less its kind's mean, times this.
            Linear layers follow, so it can express the same, but it learns in far fewer steps.
        table_dtype: How the token table is stored: `int8` or `float32`.
        inputs: The parts that the encoder takes, of `topic`, `image` and `text`. It ignores the others.
        channel: The sequence model of section 3.1: `gru` or `transformer`.
        combination: How e_k meets a token in equation 9: `add`, or `multiply`, the paper's sent.mul, as x * (1 + e_k).
        average_steps: Give every step the mean of the steps' inputs, as the Images2Poem baseline does.
        baseline: `plan` or `wm` adds that baseline's own part to the decoder's inputs.
        authors_variant: Compute what the authors' released code does, in place of equations 3 to 8.
        vocabulary_bridge: Read each embedding as a mix of the decoder's own token embeddings. The decoder then
            takes its own embeddings too, and there is no projector.
        medium_rank: Axes of a picture's embedding that tell its medium, and that the bridge ignores.
        clue_tokens: For each kind of clue, such as `scene`, the tokens that it is read among.
        direct_path: Add a step's own picture and text to its e_k.
        plan_inputs: Tell the decoder the plan: line lengths, rhymes, tones, pinned tokens and the lines left.
        counts_syllables: A line's length is in syllables, and one that answers a rhyme opens with its last word.
        max_lines: The most lines in one passage.
        max_line_length: The most tokens in one line.
        num_rhymes: Rhyme classes that the plan tells apart.
        learnt_line_bytes: Size of the filter that knows the corpus's lines, if there is one.
        critic_size: Width of the critic's hidden layer, if there is a critic.
        start_token_id: The token between the topic prompt and the passage.
        line_token_id: The token that ends every line.
        newline_token_id: If set, the layout's tokens were not trained, and have this one's embeddings.
        format_version: Version of the checkpoint's layout.
    """

    model_type = "mmtg"
    sub_configs_defaults = {
        "text_config": SubConfigSpec(
            config_class=AutoConfig,
            model_type="gpt2",
            init_kwargs={"vocab_size": 21128, "bos_token_id": 1, "eos_token_id": 3},
        )
    }

    text_config: PreTrainedConfig = None
    embedding_size: int = 512
    encoder: str = "OFA-Sys/chinese-clip-vit-base-patch16"
    token_templates: list[str] | tuple[str, ...] = ("{}",)
    token_glosses: dict[str, list[str]] | None = None
    max_steps: int = 5
    hidden_size: int = 512
    num_heads: int = 4
    projector_size: int | None = None
    embedding_scale: float | None = None
    table_dtype: str = "int8"

    inputs: list[str] | tuple[str, ...] = _INPUTS
    channel: str = "gru"
    combination: str = "add"
    average_steps: bool = False
    baseline: str | None = None
    authors_variant: bool = False

    vocabulary_bridge: bool = False
    medium_rank: int = 0
    clue_tokens: dict[str, list[int]] | None = None
    direct_path: bool = False

    plan_inputs: bool = False
    counts_syllables: bool = False
    max_lines: int = 26
    max_line_length: int = 20
    num_rhymes: int = 14
    learnt_line_bytes: int = 0
    critic_size: int = 0

    pad_token_id: int = 0
    start_token_id: int = 1
    line_token_id: int = 2
    eos_token_id: int = 3
    newline_token_id: int | None = None
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: object) -> None:
        super().__post_init__(**kwargs)
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"The checkpoint has format {self.format_version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade mmtg."
            )
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is {getattr(self, name)}. Choose {' or '.join(choices)}.")
        if self.baseline not in (None, "plan", "wm"):
            raise ValueError(f"baseline is {self.baseline}. Choose plan or wm.")
        if not set(self.inputs) <= set(_INPUTS):
            raise ValueError(f"inputs is {self.inputs}. List any of: {', '.join(_INPUTS)}.")
        if self.hidden_size % self.num_heads:
            raise ValueError(f"hidden_size is {self.hidden_size}, which {self.num_heads} heads do not divide.")


MMTGConfig.register_for_auto_class()
