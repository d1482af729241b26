from transformers import GenerationMixin
class MMTGGenerationMixin(GenerationMixin): pass
