#!/usr/bin/env bash
# Build the story corpus, train the three pipelines on it, and try them zero-shot on Fake.br.
#   bash experiments/story_classifiers.sh DATA
set -euo pipefail
inputs=runs/story-inputs

build() {
    liame stories build $inputs/stories.jsonl --train-on $inputs/others.jsonl \
        --epochs 1 --candidates 8 --out runs/stories "$@"
}

train() {
    liame train "$1"/{train,validation,test}.jsonl --tags "$2" --out "runs/story-$3" --resume \
        --encoder distilbert/distilbert-base-multilingual-cased --epochs 1 --rate 5e-5 --batch-size 8
}

python experiments/story_inputs.py "$1" $inputs
build --rounds 0 --no-annotate
mkdir -p runs/random
cp runs/stories/{train,validation,test}.jsonl runs/random
build

train runs/random none random
train runs/stories none vanilla
train runs/stories rst rstmix
train runs/stories pos posmix
liame evaluate --run runs/story-random --by origin
liame evaluate --run=runs/story-{vanilla,rstmix,posmix} --by origin
for news in whole cut; do
    liame evaluate $inputs/news-$news.jsonl --model=runs/story-{vanilla,rstmix,posmix}
done
