"""PaperQA2, as "Reusing Index" in its README uses it. The arguments are those of `ours.py`."""

import asyncio
import sys

import loopback


async def main(documents: str, state: str, action: str, *subjects: str) -> None:
    import litellm
    from paperqa import Settings, agent_query
    from paperqa.agents.search import FAILED_DOCUMENT_ADD_ID, get_directory_index

    litellm.telemetry = False
    settings = Settings(
        parsing={"use_doc_details": False},  # they come from Crossref and Semantic Scholar
        agent={"index": {"paper_directory": documents, "index_directory": state}},
    )
    if action == "ask":
        for question in subjects:
            response = await agent_query(query=question, settings=settings)
            assert response.status == "success", response.status
            assert response.session.contexts
        return
    if action == "update":  # it knows a file by its name, and does not notice an edit
        index = await get_directory_index(settings=settings, build=False)
        for name in subjects:
            await index.remove_from_index(name)
        await index.save_index()
    index = await get_directory_index(settings=settings)
    print(sum(digest != FAILED_DOCUMENT_ADD_ID for digest in (await index.index_files).values()))


if __name__ == "__main__":
    loopback.confine()
    asyncio.run(main(*sys.argv[1:]))
