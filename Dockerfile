FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir /source \
    && useradd --create-home reelgraph \
    && install --directory --owner reelgraph /library /downloads

USER reelgraph
ENV REELGRAPH_HOME=/library REELGRAPH_CACHE=/downloads/reelgraph HF_HOME=/downloads/huggingface
EXPOSE 8000
CMD ["reelgraph", "serve", "--host", "0.0.0.0", "--port", "8000"]
