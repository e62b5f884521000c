"""Three pages of stock widgets, each of which saves to a file in the working folder."""

import json
from pathlib import Path

import streamlit as st


def save(name: str, record: dict) -> None:
    with Path(f"{name}.jsonl").open("a") as file:
        print(json.dumps(record), file=file)


def home() -> None:
    st.title("Warehouse")
    st.download_button("Download report", "sku,sold\nP-9,120\n", "report.csv", "text/csv")


def thresholds() -> None:
    with st.form("thresholds"):
        name = st.text_input("Rule name")
        level = st.slider("Reorder level", 0, 100, 10)
        region = st.selectbox("Region", ["North", "South", "East", "West"])
        urgent = st.checkbox("Urgent")
        if st.form_submit_button("Save rule"):
            if len(name) > 30:
                st.error("That name is too long")
            elif name:
                save("rules", {"name": name, "level": level, "region": region, "urgent": urgent})
                st.success("Rule saved")
            else:
                st.error("A rule needs a name")


def imports() -> None:
    file = st.file_uploader("Stock file")
    tags = st.multiselect("Tags", ["Fragile", "Frozen", "Heavy"])
    if file and st.button("Import"):
        save("imports", {"name": file.name, "text": file.read().decode(), "tags": tags})
        st.toast("Imported")


st.navigation([st.Page(home, title="Home"), st.Page(thresholds, title="Thresholds"), st.Page(imports, title="Imports")]).run()
