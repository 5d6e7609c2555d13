"""LightRAG, as its OpenAI example uses it. The arguments are those of `ours.py`."""

import asyncio
import sys
from pathlib import Path

import loopback


async def main(documents: str, state: str, action: str, *subjects: str) -> None:
    from lightrag import LightRAG
    from lightrag.llm.openai import gpt_4o_mini_complete, openai_embed

    rag = LightRAG(working_dir=state, embedding_func=openai_embed, llm_model_func=gpt_4o_mini_complete)
    await rag.initialize_storages()
    if action == "ask":
        for question in subjects:
            assert "[no-context]" not in await rag.aquery(question)
    else:
        for name in subjects:  # this keeps its cache of replies, which the new text may reuse
            assert (await rag.adelete_by_doc_id(name)).status == "success"
        files = [Path(documents, name) for name in subjects] or sorted(Path(documents).iterdir())
        names = [file.name for file in files]
        await rag.ainsert([file.read_text(encoding="utf-8") for file in files], ids=names, file_paths=names)
        print((await rag.get_processing_status())["processed"])
    await rag.finalize_storages()


if __name__ == "__main__":
    loopback.confine()
    asyncio.run(main(*sys.argv[1:]))
