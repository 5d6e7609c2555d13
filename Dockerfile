# Citeboard with the cluster extra, OCR and LibreOffice. compose.yaml uses it for the workers and the workspace.
FROM python:3.12-slim-bookworm AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock README.md LICENSE ./
RUN uv export --locked --no-dev --extra cluster --no-emit-project --quiet --output-file requirements.txt \
    && uv venv /opt/citeboard \
    && uv pip install --python /opt/citeboard --no-cache --requirement requirements.txt
COPY src src
RUN uv pip install --python /opt/citeboard --no-cache --no-deps .

FROM python:3.12-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        tesseract-ocr libreoffice-writer libreoffice-calc libreoffice-impress fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 citeboard
COPY --from=build /opt/citeboard /opt/citeboard
COPY docker/make-secrets /usr/local/bin/
ENV PATH=/opt/citeboard/bin:$PATH
USER citeboard
WORKDIR /home/citeboard
ENTRYPOINT ["citeboard"]
