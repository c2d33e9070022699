FROM python:3.11-slim AS build
RUN python -m venv /opt/nedag
ENV PATH=/opt/nedag/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY constraints.txt ./
RUN pip install --no-deps --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
COPY pyproject.toml README.md ./
COPY backend backend
COPY frontend frontend
COPY worker worker
RUN pip install --constraint constraints.txt .

FROM python:3.11-slim
# Graphviz's wheel expects these of the system.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libglib2.0-0 libx11-6 libxext6 libxrender1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 nedag && install --directory --owner nedag --mode 700 /data
COPY --from=build /opt/nedag /opt/nedag
# A container is reached through an address that is not its loopback, so it requires accounts.
ENV PATH=/opt/nedag/bin:$PATH NEDAG_DATA_DIR=/data NEDAG_HOST=0.0.0.0
# Compile the learner now, where any user of a read-only container finds it.
RUN python -c "import pygraphviz" && python -m nedag.run.warm
USER nedag
WORKDIR /data
EXPOSE 8050
CMD ["nedag", "serve", "--no-browser"]
